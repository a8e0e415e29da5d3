#include "jobs/watch/job_type.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <limits>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "engine/control/saved_status.hpp"
#include "engine/page/browser.hpp"
#include "engine/store/workspace_files.hpp"
#include "jobs/display.hpp"
#include "jobs/watch/description.hpp"
#include "jobs/watch/digest/render.hpp"
#include "jobs/watch/problems.hpp"
#include "jobs/watch/replay/replay.hpp"
#include "jobs/watch/tables.hpp"
#include "jobs/watch/test_message.hpp"

namespace amble::watch {
namespace {

void show(Watcher& watcher, const VisitResult& result, const JobSetup& setup) {
    if (setup.json) {
        const auto all = std::numeric_limits<std::size_t>::max();
        print(digest_as_json(watcher.digest_of(result, all)) + "\n");
        finish_printing();
    } else if (result.ending != Ending::interrupted) {
        tell(digest_for_terminal(
            watcher.digest_of(result, VisitHistory::most_changes),
            has_colour(STDERR_FILENO) ? TerminalColor::on : TerminalColor::off));
        tell(fmt::format("\nHistory: {}\n",
                         printable((setup.folder / workspace_file::changes_page).string())));
    }
    if (result.visit.state != VisitState::done) {
        tell(result.visit.state == VisitState::at_page_limit
                 ? "It ended at --max-pages. The next run goes on with the other pages.\n"
                 : "The visit was cut short. Run the same command to go on with it.\n");
    }
}

VisitResult visit_and_show(Watcher& watcher, const JobSetup& setup) {
    Display display(setup.quiet);
    return watcher.visit(display, [&](const VisitResult& result) {
        display.clear();
        show(watcher, result, setup);
    });
}

Exit visit_once(Watcher& watcher, const JobSetup& setup, FailOn fail_on) {
    const VisitResult result = visit_and_show(watcher, setup);
    if (result.ending == Ending::interrupted) {
        return Exit::interrupted;
    }
    const Digest digest = watcher.digest_of(result, 0);
    const std::string failure =
        result.has_failed ? "no site could be watched: " + digest.problems.front().detail : "";
    control::save_failure(watcher.workspace(), failure);
    if ((fail_on.change && digest.change_count() > 0) ||
        (fail_on.unreachable && has_unreachable(digest.problems))) {
        return Exit::answer_is_no;
    }
    if (result.has_failed) {
        throw Failure(cannot_do(failure));
    }
    return Exit::done;
}

void keep_visiting(Watcher& watcher, const JobSetup& setup) {
    tell(fmt::format("Visiting {}.\n", watcher.schedules_in_words()));
    while (true) {
        const Time now = wall_time();
        if (const Time next = watcher.next_visit_at(now); next > now) {
            tell(fmt::format("The next visit is at {}.\n", Zone::local().format(next)));
        }
        if (!watcher.wait_for_next_visit()) {
            return;
        }
        visit_and_show(watcher, setup);
    }
}

GivenPages read_given_pages(const Config& config) {
    const GivenLists lists = GivenLists::read(config.general());
    return {lists.pages, lists.implied_starts(config.general()), lists.pages_file, lists.warnings};
}

Exit run(JobHost& host) {
    const PreparedWatch job = prepare(host);
    if (job.setup.settings.get(option::send_test)) {
        send_test_messages(job);
        return Exit::done;
    }
    Workspace& workspace = host.open_workspace();
    Watcher watcher(workspace, job.setup.settings, job.settings, job.sources, host.interrupt(),
                    host.channel());
    return visit_as_told(watcher, job, host.interrupt());
}

}  // namespace

PreparedWatch prepare(JobHost& host) {
    JobSetup& setup = host.setup();
    const Config& config = setup.settings.config;
    WatchSettings settings = read_watch_settings(config);
    const GivenLists lists = GivenLists::read(config.general());
    std::vector<Source> sources = plan_sources(config, setup.settings.starts, lists);
    for (const Start& sitemap : lists.sitemaps) {
        setup.settings.guard.named_hosts.emplace(sitemap.url.host());
    }
    // It throws if there is no browser, before anything is created.
    read_render_settings(setup.settings);
    return {std::move(settings), setup, std::move(sources)};
}

Exit visit_as_told(Watcher& watcher, const PreparedWatch& job, const std::atomic<bool>& interrupt) {
    if (!job.settings.is_daemon) {
        return visit_once(watcher, job.setup, job.settings.fail_on);
    }
    keep_visiting(watcher, job.setup);
    return interrupt ? Exit::interrupted : Exit::done;
}

const JobType& job_type() {
    static const JobType type{
        .name = "watch",
        .arguments = "SITE...",
        .summary =
            "Read a site's sitemaps, and report which pages really changed since the last visit",
        .examples = R"(  amble watch example.com --contact you@example.org
  amble watch example.com/pricing --alert-on '(?i)per month' --webhook env:HOOK
  amble watch example.com --main --ignore-text 'Updated \d+ days ago'
  amble watch --urls pages.txt --fail-on change,unreachable
  amble watch --config watch.toml --daemon --at "02:30 Australia/Sydney"

SITE/page watches that page, and SITE/section/ also what the sitemaps list under it.
The first visit is a baseline. --profile is `watch` (one request a second) or `own`.
D is a duration, like 250ms, 1.5s, 5m, 3h or 7d. SIZE is like 5MB or 512KiB.
)",
        .options = options(),
        .profiles = [](const Config&) { return profiles(); },
        .read_given_pages = read_given_pages,
        .run = run,
        .describe = describe_job,
        .workload = workload_of,
        .replay = make_replay,
        .tables = tables(),
        .report = {.file = workspace_file::changes_page, .rewrite = write_reports},
        .stores_links = false,
    };
    return type;
}

}  // namespace amble::watch
