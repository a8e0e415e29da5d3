#include "jobs/watch/visit.hpp"

#include <algorithm>
#include <deque>

#include "engine/loop/engine.hpp"
#include "jobs/watch/outbox.hpp"
#include "jobs/watch/site_watch.hpp"

namespace amble::watch {
namespace {

/// A visit that waits for room under `--max-pages` ends if there still is none, since its pages
/// would otherwise never be read again.
bool can_resume(const VisitRow& visit, const PageBudget& budget) {
    if (visit.state == VisitState::at_page_limit) {
        return !budget.is_any_site_full();
    }
    return visit.state != VisitState::done;
}

VisitRow open_visit(sql::Database& database, const PageBudget& budget,
                    const std::vector<Source>& sources) {
    const Time now = wall_time();
    VisitRow visit = latest_visit(database).value_or(VisitRow{.state = VisitState::done});
    if (!can_resume(visit, budget)) {
        visit = {.digest = {.visit = {visit.digest.visit.value + 1}, .started_at = now},
                 .told_change = last_change(database)};
    }
    visit.state = VisitState::running;
    visit.run_started_at = now;
    visit.digest.sites.clear();
    std::ranges::transform(sources, std::back_inserter(visit.digest.sites), &Source::name);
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

}  // namespace

VisitResult run_visit(Workspace& workspace, const Settings& common, Observer& observer,
                      control::ControlChannel& channel, const WatchSettings& settings,
                      const std::vector<Source>& sources, const std::atomic<bool>& interrupt) {
    Engine engine(common, workspace, observer, &channel);
    VisitContext context{engine, settings, {}, PageBudget(engine)};
    VisitResult result{.visit = open_visit(context.database(), context.budget, sources)};
    Digest& digest = result.visit.digest;
    context.visit = digest.visit;
    engine.set_round(digest.visit.value);
    context.sources.insert(digest.sites.begin(), digest.sites.end());
    engine.sites().forget_reasons();

    std::deque<SiteWatch> sites;
    for (const Source& source : sources) {
        sites.emplace_back(context, source);
    }
    VisitJob job(context);
    result.ending = engine.run(job, interrupt).ending;
    if (result.ending == Ending::interrupted) {
        return result;
    }

    digest.counts = {};
    digest.ended_at = wall_time();
    result.has_failed = result.ending == Ending::finished;
    for (SiteWatch& site : sites) {
        result.has_failed = !site.report_to(digest) && result.has_failed;
    }
    digest.baseline = !result.has_failed && std::ranges::all_of(sites, &SiteWatch::is_baseline);
    result.visit.state = state_after(result.ending, sites);
    post_digest(workspace, settings, result.visit);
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
