#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/page/page_pipeline.hpp"
#include "jobs/audit/checks/config.hpp"
#include "jobs/audit/checks/model.hpp"

namespace amble::audit {

/// The requests that test a site rather than read it. Each gets one try, counts towards no cap, and
/// is no row of `pages`.
class Probes {
public:
    /// The arguments must outlive it. `on_end` is called whenever it ceases to be busy.
    Probes(PagePipeline& pages, Model& model, const Settings& checks, std::function<void()> on_end)
        : pages_(pages), model_(model), checks_(checks), on_end_(std::move(on_end)) {}

    void ask_for_made_up(const Url& url, std::shared_ptr<const SiteScope> scope);
    /// One after another. Call it when nothing else is being requested.
    void time_slow_pages();
    bool is_busy() const { return is_busy_; }

private:
    class MadeUpTask;

    void time_next();
    void end();

    PagePipeline& pages_;
    Model& model_;
    const Settings& checks_;
    std::function<void()> on_end_;
    std::vector<UrlId> slow_;
    bool is_busy_ = false;
};

}  // namespace amble::audit
