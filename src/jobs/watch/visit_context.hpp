#pragma once

#include "engine/loop/job_environment.hpp"
#include "engine/loop/page_budget.hpp"
#include "engine/page/page_pipeline.hpp"
#include "jobs/watch/digest/digest.hpp"
#include "jobs/watch/page_allowance.hpp"
#include "jobs/watch/watch_settings.hpp"

namespace amble::watch {

/// What the sites of one visit share.
struct VisitContext {
    JobEnvironment& engine;
    const WatchSettings& settings;
    VisitId visit;
    PageAllowance allowance;
    /// The names of all sources.
    StringSet sources;
    /// `done`, `queued` and `failed`, for the display.
    Progress progress;
    /// For each site that has given a page, the site of the source that asked for it.
    std::unordered_map<SiteId, SiteId> owners;
    /// It only counts the rows of `pages`.
    PageBudget budget{engine};
    bool renders = engine.settings().get(option::render);
    PagePipeline pages{engine, read_render_settings(engine.settings())};

    sql::Database& database() const { return engine.database(); }
};

/// Each site submits its own requests, so there is nothing to refill.
class VisitJob final : public Job {
public:
    explicit VisitJob(const VisitContext& context) : context_(context) {}

    void refill(SiteId /*site*/) override {}
    void count(Progress& progress) const override {
        progress.done = context_.progress.done;
        progress.queued = context_.progress.queued;
        progress.failed = context_.progress.failed;
    }

private:
    const VisitContext& context_;
};

}  // namespace amble::watch
