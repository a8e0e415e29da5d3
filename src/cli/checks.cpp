#include "checks/listing.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"

namespace amble::cli {
namespace {

constexpr Option markdown{"markdown", "", "Print every check in full, as a Markdown page"};

std::string explanations(const std::vector<std::string>& names) {
    std::string text;
    for (const std::string& name : names) {
        for (const audit::CheckId id : or_throw(audit::find_checks(name))) {
            text += (text.empty() ? "" : "\n") + audit::check_as_text(audit::check(id));
        }
    }
    return text;
}

Exit run_checks(const Invocation& invocation) {
    const std::vector<std::string>& names = invocation.arguments;
    if (!invocation.values().is_on(markdown)) {
        print(names.empty() ? audit::checks_as_list() : explanations(names));
    } else if (names.empty()) {
        print(audit::checks_as_markdown());
    } else {
        throw Failure(bad_input("--markdown prints every check", "leave out the names"));
    }
    return Exit::done;
}

}  // namespace

Command checks_command() {
    return {"checks",
            "[CHECK...]",
            "List the audit's checks, or explain some",
            R"(  amble checks
  amble checks soft-404 'title-*'
)",
            {{"Flags", {&markdown}}},
            run_checks};
}

}  // namespace amble::cli
