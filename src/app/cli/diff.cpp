#include <fmt/core.h>
#include <unistd.h>

#include "app/cli/command.hpp"
#include "app/cli/job_setup.hpp"
#include "app/cli/printing.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "formats/diff/terminal.hpp"
#include "formats/diff/unified.hpp"
#include "jobs/watch/job_type.hpp"
#include "jobs/watch/options.hpp"
#include "jobs/watch/page_history.hpp"

namespace amble::cli {
namespace {

constexpr TypedOption from{"from", "WHEN", parse_past_time,
                           "The page as it was known then [the version before --to]"};
constexpr TypedOption to{"to", "WHEN", parse_past_time, "The page as it was known then [now]"};
constexpr Switch unified{"unified", "Print a unified diff, without marked words"};

void print_difference(const watch::Comparison& comparison, bool as_unified) {
    if (comparison.diff.empty()) {
        print(comparison.differs ? "The files differ, and have no text to compare.\n" : "");
    } else if (as_unified) {
        for (std::string_view rest = comparison.diff; !rest.empty();) {
            print(printable(take_line(rest)) + "\n");
        }
    } else {
        print(diff::for_terminal(or_throw(diff::parse_unified(comparison.diff)),
                                 {.colour = has_colour(STDOUT_FILENO)}));
    }
}

Exit run_diff(const Invocation& invocation) {
    const Values values = invocation.values();
    const std::string& address = only_argument(invocation, "a page's URL");
    std::optional<Time> from_time;
    values.read(from, from_time);
    const Time to_time = values.get(to, Time::max());
    const auto workspace =
        Workspace::open_to_read(to_print_from(workspace_folder(values, watch::job_type().name)));
    const watch::PageHistory history(*workspace, address);
    const std::vector<watch::Version>& versions = history.versions();
    if (versions.empty()) {
        throw Failure(cannot_do(fmt::format("no version of {} is stored", history.page().url),
                                "see `amble history` for why"));
    }
    const std::size_t last = history.version_at(to_time);
    const std::size_t first =
        from_time ? history.version_at(*from_time) : std::max<std::size_t>(last, 1) - 1;
    const watch::Comparison comparison =
        history.compare_versions(versions[first], versions[last], invocation.flags);
    if (first == last) {
        tell(fmt::format("{} did not change in that time: it is as it was at {}.\n",
                         history.page().url, format_time(versions[last].fetched_at)));
        return Exit::done;
    }
    tell(fmt::format(
        "{}, from {} to {}{}\n", history.page().url, format_time(versions[first].fetched_at),
        format_time(versions[last].fetched_at), comparison.differs ? ":" : ", reads the same."));
    print_difference(comparison, values.get(unified));
    return Exit::done;
}

}  // namespace

Command diff_command() {
    using namespace watch::option;
    return {"diff",
            "URL",
            "Show how a watched page's text changed, with the changed words marked",
            R"(  amble diff https://example.com/pricing
  amble diff example.com/terms --from 30d
  amble diff example.com/terms --from 2026-01-31 --to "2026-03-01 09:00"

WHEN is a date or time, a duration ago (3d), `yesterday`, `today` or `now`.
Without colour, changed words are marked [-old-]{+new+}.
)",
            {{"Flags", {&dir, &from, &to, &unified}},
             {"Instead of the last visit's filters", {&ignore, &only, &ignore_text, &main_text}}},
            run_diff};
}

}  // namespace amble::cli
