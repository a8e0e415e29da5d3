#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "app/cli/job_setup.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "engine/settings/common_options.hpp"
#include "formats/diff/unified.hpp"
#include "jobs/watch/job_type.hpp"
#include "jobs/watch/page_history.hpp"

namespace amble::cli {
namespace {

constexpr Switch as_json{"json", "Print an object a line"};

std::string remark_on(const watch::PageEvent& event) {
    std::string remark = printable(event.title);
    if (!event.moved_to.empty()) {
        remark = "to " + printable(event.moved_to);
    }
    if (const auto parsed = diff::parse_unified(event.diff); parsed && !parsed->empty()) {
        const diff::LineCounts lines = diff::count_lines(*parsed);
        remark += fmt::format(" (+{} -{}{})", lines.added, lines.removed,
                              event.weight == name_of(Weight::minor) ? ", minor" : "");
    }
    return std::string(trim(remark));
}

void print_as_json(const watch::PageHistory& history) {
    const auto writer = json_lines_writer(print);
    writer->begin({"url", "visit", "at", "kind", "title", "moved_to", "diff", "weight"});
    for (const watch::PageEvent& event : history.events()) {
        writer->write({history.page().url, number(event.visit.value), event.at, event.kind,
                       text_or_null(event.title), text_or_null(event.moved_to), event.diff,
                       text_or_null(event.weight)});
    }
}

void print_as_text(const watch::PageHistory& history) {
    for (const watch::PageEvent& event : history.events()) {
        print(fmt::format("{}  {:<7}  {}\n", format_time(event.at), event.kind, remark_on(event)));
    }
    finish_printing();
    const watch::WatchedPage& page = history.page();
    tell(page.read_at
             ? fmt::format("{} was last read at {}.\n", page.url, format_time(*page.read_at))
             : fmt::format("{} has not been read yet.\n", page.url));
    if (page.trouble) {
        tell_warning(fmt::format("it is not fully watched: {} {}", name_of(page.trouble->kind),
                                 page.trouble->detail));
    }
}

Exit run_history(const Invocation& invocation) {
    const std::string& address = only_argument(invocation, "a page's URL");
    const auto workspace =
        Workspace::open_to_read(workspace_folder(invocation.values(), watch::job_type().name));
    const watch::PageHistory history(*workspace, address);
    invocation.values().get(as_json) ? print_as_json(history) : print_as_text(history);
    return Exit::done;
}

}  // namespace

Command history_command() {
    return {"history",
            "URL",
            "List a watched page's versions and changes, oldest first",
            "  amble history https://example.com/pricing\n",
            {{"Flags", {&option::dir, &as_json}}},
            run_history};
}

}  // namespace amble::cli
