#include <fmt/core.h>
#include <unistd.h>

#include "app/cli/command.hpp"
#include "app/cli/display.hpp"
#include "app/cli/job_control.hpp"
#include "app/cli/job_setup.hpp"
#include "app/cli/output.hpp"
#include "base/text.hpp"
#include "cluster/shared_watch/shared_watch.hpp"
#include "jobs/watch/digest/render.hpp"
#include "jobs/watch/problems.hpp"
#include "jobs/watch/watcher.hpp"

namespace amble::cli {
namespace {

void show(watch::Watcher& watcher, const watch::VisitResult& result, const JobSetup& setup) {
    if (setup.json) {
        const auto all = std::numeric_limits<std::size_t>::max();
        print(digest_as_json(watcher.digest_of(result, all)) + "\n");
        finish_printing();
    } else if (result.ending != Ending::interrupted) {
        tell(digest_for_terminal(
            watcher.digest_of(result, VisitHistory::most_changes),
            has_colour(STDERR_FILENO) ? TerminalColor::on : TerminalColor::off));
        tell(
            fmt::format("\nHistory: {}\n", printable((setup.folder / changes_page_name).string())));
    }
    if (result.visit.state != watch::VisitState::done) {
        tell(result.visit.state == watch::VisitState::at_page_limit
                 ? "The workspace is at --max-pages. Raise that to watch the other pages.\n"
                 : "The visit was cut short. Run the same command to go on with it.\n");
    }
}

watch::VisitResult visit_and_show(watch::Watcher& watcher, const JobSetup& setup) {
    Display display(setup.quiet);
    return watcher.visit(display, [&](const watch::VisitResult& result) {
        display.clear();
        show(watcher, result, setup);
    });
}

Exit visit_once(watch::Watcher& watcher, const JobSetup& setup, watch::FailOn fail_on) {
    const watch::VisitResult result = visit_and_show(watcher, setup);
    if (result.ending == Ending::interrupted) {
        return Exit::interrupted;
    }
    const Digest digest = watcher.digest_of(result, 0);
    if ((fail_on.change && digest.change_count() > 0) ||
        (fail_on.unreachable && watch::has_unreachable(digest.problems))) {
        return Exit::answer_is_no;
    }
    if (result.has_failed) {
        throw Failure(cannot_do("no site could be watched: " + digest.problems.front().detail));
    }
    return Exit::done;
}

void keep_visiting(watch::Watcher& watcher, const JobSetup& setup) {
    tell(fmt::format("Visiting {}.\n", describe(watcher.schedule())));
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

OptionGroups watch_options() {
    OptionGroups groups = watch::options();
    groups.push_back(cluster::worker_options());
    return groups;
}

Exit visit_as_told(watch::Watcher& watcher, const JobSetup& setup,
                   const watch::WatchSettings& settings, const JobControl& control) {
    if (!settings.is_daemon) {
        return visit_once(watcher, setup, settings.fail_on);
    }
    keep_visiting(watcher, setup);
    return control.interrupt() ? Exit::interrupted : Exit::done;
}

Exit run_watch(const Invocation& invocation) {
    const Time asked_at = wall_time();
    const Config config = load_config(invocation, watch_options());
    const auto membership = cluster::read_membership(config.general());
    const watch::WatchSettings settings = watch::read_watch_settings(config);
    std::vector<std::string> warnings;
    const auto lists = watch::GivenLists::read(config.general(), warnings);
    JobSetup setup = set_up_job(config, "watch", watch::profiles(),
                                {lists.implied_starts(config.general()), lists.pages_file});
    const std::vector<watch::Source> sources =
        watch::plan_sources(config, setup.settings.starts, lists, warnings);
    for (const Start& sitemap : lists.sitemaps) {
        setup.settings.guard.named_hosts.emplace(sitemap.url.host());
    }
    std::ranges::for_each(warnings, tell_warning);

    cluster::Proposal proposal;
    if (membership) {
        proposal = cluster::propose_watch(*membership, setup.settings, settings);
        cluster::check_cluster(membership->address, proposal);
    }
    JobControl control("watch", setup);
    watch::Watcher watcher(setup.folder, setup.settings, settings, sources, control.interrupt(),
                           control.channel());
    if (!membership) {
        cluster::refuse_worker_workspace(watcher.workspace());
        return visit_as_told(watcher, setup, settings, control);
    }
    const auto follow = [&] { control.follow_cluster(*membership, watcher.workspace()); };
    cluster::SharedWatch partners({*membership, proposal, settings, sources, asked_at, follow},
                                  watcher.workspace(), control.channel(), control.interrupt());
    watcher.share_with(partners);
    control.stand_by(*membership, watcher.workspace());
    return visit_as_told(watcher, setup, settings, control);
}

}  // namespace

Command watch_command() {
    return {"watch",
            "SITE...",
            "Read a site's sitemaps, and report which pages really changed since the last visit",
            R"(  amble watch example.com --contact you@example.org
  amble watch example.com --main --ignore-text 'Updated \d+ days ago'
  amble watch --urls pages.txt --fail-on change,unreachable
  amble watch --config watch.toml --daemon --at "02:30 Australia/Sydney"

The first visit is a baseline. --profile is `watch` (one request a second) or `own`.
D is a duration, like 250ms, 1.5s, 5m, 3h or 7d. SIZE is like 5MB or 512KiB.
)",
            watch_options(),
            run_watch};
}

}  // namespace amble::cli
