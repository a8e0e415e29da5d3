#include "engine/loop/local_coordinator.hpp"

#include "engine/loop/engine.hpp"

namespace amble {

void LocalCoordinator::begin(Engine& engine, Gate& /*gate*/) {
    begin(engine);
}

void LocalCoordinator::begin(RunContext& run) {
    sites_ = &run.sites();
    quota_ = {};
    for (SiteId site; site.value < sites_->size(); ++site.value) {
        quota_.pages += sites_->row(site).pages;
    }
    if (const auto most = run.settings().max_pages) {
        quota_.room = *most - std::min(quota_.pages, *most);
    }
}

}  // namespace amble
