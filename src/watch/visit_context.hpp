#pragma once

#include "digest/digest.hpp"
#include "engine/engine.hpp"
#include "engine/page_budget.hpp"
#include "watch/watch_settings.hpp"

namespace amble::watch {

/// What the sites of one visit share.
struct VisitContext {
    Engine& engine;
    const WatchSettings& settings;
    VisitId visit;
    PageBudget budget;
    /// The names of all sources.
    StringSet sources;
    /// `done`, `queued` and `failed`, for the display.
    Progress progress;
    bool is_at_page_limit = false;

    sql::Database& database() const { return engine.workspace().database(); }
};

}  // namespace amble::watch
