// amble_man_pages FOLDER: writes amble.1, and a page for each command.

#include <fmt/core.h>

#include "app/manual/man_pages/man_page.hpp"
#include "base/file.hpp"

int main(int argc, char** argv) try {
    if (argc != 2) {
        std::fputs("usage: amble_man_pages FOLDER\n", stderr);
        return 2;
    }
    const amble::Path folder = argv[1];
    create_directories(folder);
    for (const amble::cli::Command& command : amble::cli::commands()) {
        amble::replace_file(folder / fmt::format("amble-{}.1", command.name),
                            amble::manual::command_page(command));
    }
    amble::replace_file(folder / "amble.1", amble::manual::main_page());
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    std::fputs("\n", stderr);
    return 1;
}
