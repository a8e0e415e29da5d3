#include <utility>

#include "app/cli/command_line.hpp"
#include "app/cli/interrupt.hpp"
#include "base/terminal.hpp"

namespace {

using amble::Exit;

Exit exit_for(const amble::Error& error) {
    switch (error.kind) {
        case amble::Error::Kind::bad_input:
            return Exit::bad_usage;
        case amble::Error::Kind::interrupted:
            return Exit::interrupted;
        default:
            return Exit::not_done;
    }
}

Exit run(int argc, char** argv) {
    try {
        const Exit status = amble::cli::run_command_line({argv + 1, argv + argc});
        amble::finish_printing();
        return status;
    } catch (const amble::Failure& failure) {
        amble::tell_error(failure.what());
        return exit_for(failure.error());
    } catch (const std::bad_alloc&) {
        amble::tell_error("out of memory; free some, or check that each input is the right file");
        return Exit::not_done;
    } catch (const std::exception& error) {
        amble::tell_error(error.what());
        return Exit::not_done;
    }
}

}  // namespace

int main(int argc, char** argv) {
    const Exit status = run(argc, argv);
    const bool is_as_asked = status == Exit::interrupted && amble::cli::was_stopped_on_request();
    return std::to_underlying(is_as_asked ? Exit::done : status);
}
