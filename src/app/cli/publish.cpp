#include "results/crawl_report/publish.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/command.hpp"
#include "app/cli/job_setup.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "engine/gate/exclusion_file.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/parsers.hpp"

namespace amble::cli {
namespace {

constexpr TypedOption site_title{"title", "TEXT", parse_line,
                                 "The heading [the site, or how many there are]"};
constexpr Switch no_content{"no-content", "Leave out the pages themselves and their text"};

void tell_of_publication(const publish::Published& published, const Path& folder) {
    std::ranges::for_each(published.warnings, tell_warning);
    tell(fmt::format("Published {} and {}, with {} of downloads.\n",
                     counted(published.pages, "page"), counted(published.dead_links, "dead link"),
                     format_bytes(published.downloads)));
    const auto left_out = [](std::uint64_t pages, std::string_view why) {
        tell(pages == 0 ? "" : fmt::format("  Left out: {} {}\n", counted(pages, "page"), why));
    };
    left_out(published.excluded, "of excluded sites");
    left_out(published.credentialed, "of domains that were sent credentials");
    left_out(published.withheld, "marked noarchive, or withheld from the crawl's --purpose");
    tell(fmt::format("Nothing was uploaded. Look at {} first.\n",
                     printable((folder / "index.html").string())));
}

Exit run_publish(const Invocation& invocation) {
    const Values values = invocation.values();
    publish::Options options{.folder = only_argument(invocation, "the folder to write"),
                             .with_content = !values.get(no_content)};
    if (options.folder.empty()) {
        throw Failure(bad_input("the folder's name is empty", "as in `amble publish public`"));
    }
    values.read(site_title, options.title);
    const ExclusionList exclusions = or_throw(load_exclusions());
    const auto workspace = Workspace::open_to_read(workspace_folder(values));
    tell_of_publication(publish::publish(*workspace, exclusions, options), options.folder);
    return Exit::done;
}

}  // namespace

Command publish_command() {
    return {"publish",
            "DIR",
            "Write a static site of statistics, dead links and downloads",
            R"(  amble publish public
  amble publish public --title "Council sites, spring" --no-content

It leaves out excluded sites, noarchive pages, cookies, and all fetched with credentials.
DIR must be new, empty, or an earlier publication, which is then replaced.
)",
            {{"Flags", {&option::dir, &site_title, &no_content}}},
            run_publish};
}

}  // namespace amble::cli
