#include "app/cli/export_archives.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "results/export/cdxj.hpp"
#include "results/export/wacz.hpp"

namespace amble::cli {

bool names_archives(std::string_view what) {
    return equals_ignoring_case(what, "wacz") || equals_ignoring_case(what, "cdxj");
}

void print_archives(std::string_view what, Workspace& workspace, bool adds_text) {
    std::vector<std::string> warnings;
    const auto archives = replay::committed_archives(workspace, warnings);
    std::ranges::for_each(warnings, tell_warning);
    if (equals_ignoring_case(what, "cdxj")) {
        replay::write_cdxj(workspace, archives, print);
        return;
    }
    if (isatty(STDOUT_FILENO) == 1) {
        throw Failure(bad_input("a WACZ package cannot be shown in a terminal",
                                "send it to a file, as in `> site.wacz`"));
    }
    const std::string title = canonical(workspace.folder()).stem();
    replay::write_wacz(workspace, archives, {title, adds_text}, print);
}

}  // namespace amble::cli
