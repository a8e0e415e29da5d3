#pragma once

#include <atomic>
#include <functional>

#include "app/demo/site.hpp"

namespace amble::demo {

struct TourOptions {
    /// Prepared by `prepare_folder`.
    Path folder;
    /// Even if set, the audit skips rendering when no working browser is found.
    bool renders = true;
    /// Receives the narration, in whole lines.
    std::function<void(std::string_view)> say;
};

struct Reports {
    Path crawl;
    Path watch;
    Path audit;
};

/// Runs the three jobs on the site, as the commands that a user would type, and checks their logs.
/// They see none of the user's own settings. Throws `Failure`.
Reports run_tour(Site& site, const TourOptions& options, const std::atomic<bool>& interrupt);

}  // namespace amble::demo
