#include "jobs/watch/visit.hpp"

#include <algorithm>
#include <deque>

#include "engine/loop/engine.hpp"
#include "jobs/watch/outbox.hpp"
#include "jobs/watch/ranking.hpp"
#include "jobs/watch/site_watch.hpp"

namespace amble::watch {
namespace {

/// A visit of several sites ends at `--max-pages`, since the others would otherwise wait unread for
/// the largest. The next takes first the pages that have waited longest.
bool can_resume(const VisitRow& visit, const VisitPlan& plan) {
    return visit.was_cut_short() || (visit.state == VisitState::at_page_limit &&
                                     plan.sites.size() == 1 && plan.sites == visit.digest.sites);
}

VisitRow open_visit(sql::Database& database, const VisitPlan& plan) {
    const Time now = wall_time();
    VisitRow visit = latest_visit(database).value_or(VisitRow{.state = VisitState::done});
    if (!can_resume(visit, plan)) {
        visit = {.digest = {.visit = {visit.digest.visit.value + 1}, .started_at = now},
                 .told_change = last_change(database)};
    }
    visit.state = VisitState::running;
    visit.run_started_at = now;
    visit.digest.sites = plan.sites;
    visit.extra_sites = plan.extra_sites;
    save_visit(database, visit);
    return visit;
}

VisitState state_after(Ending ending, const std::deque<SiteWatch>& sites) {
    if (ending == Ending::out_of_time) {
        return VisitState::out_of_time;
    }
    return std::ranges::any_of(sites, &SiteWatch::is_at_page_limit) ? VisitState::at_page_limit
                                                                    : VisitState::done;
}

/// Gives the counts by site.
StringMap<VisitCounts> gather_reports(std::deque<SiteWatch>& sites, VisitResult& result) {
    Digest& digest = result.visit.digest;
    digest.counts = {};
    digest.ended_at = wall_time();
    result.has_failed = result.ending == Ending::finished;
    StringMap<VisitCounts> counts;
    for (SiteWatch& site : sites) {
        Digest own;
        result.has_failed = !site.report_to(own) && result.has_failed;
        digest.counts += counts[site.name()] = own.counts;
        std::ranges::move(own.problems, std::back_inserter(digest.problems));
    }
    digest.baseline = !result.has_failed && std::ranges::all_of(sites, &SiteWatch::is_baseline);
    result.visit.state = state_after(result.ending, sites);
    return counts;
}

}  // namespace

VisitResult run_visit(Workspace& workspace, const Settings& common, Observer& observer,
                      control::ControlChannel& channel, const WatchSettings& settings,
                      const std::vector<Source>& sources, const VisitPlan& plan,
                      const std::atomic<bool>& interrupt) {
    Engine engine(common, workspace, observer, &channel);
    VisitResult result{.visit = open_visit(engine.database(), plan)};
    Digest& digest = result.visit.digest;
    const std::vector<Source> visited = plan.sources_among(sources);
    VisitContext context{
        engine, settings, digest.visit, {settings.max_pages, visited, digest.visit, false}};
    engine.set_round(digest.visit.value);
    for (const Source& source : sources) {
        context.sources.insert(source.name);
    }
    engine.sites().forget_reasons();

    std::deque<SiteWatch> sites;
    for (const Source& source : visited) {
        sites.emplace_back(context, source);
    }
    VisitJob job(context);
    result.ending = engine.run(job, interrupt).ending;
    if (result.ending == Ending::interrupted) {
        return result;
    }

    const StringMap<VisitCounts> counts = gather_reports(sites, result);
    rank_changes(context.database(), digest.visit, counts);
    post_digest(context.database(), settings, result.visit, counts);
    result.visit.has_digest = true;
    save_problems(context.database(), digest);
    // Until its digest has been shown it stays `running`, so that a crash cannot lose it.
    VisitRow unshown = result.visit;
    unshown.state = VisitState::running;
    save_visit(context.database(), unshown);
    engine.commit();
    return result;
}

}  // namespace amble::watch
