#pragma once

#include <optional>
#include <vector>

#include "engine/settings/settings.hpp"
#include "jobs/watch/options.hpp"
#include "jobs/watch/page_filter.hpp"

namespace amble::watch {

struct SiteRules {
    PageFilter filter;
    /// Nothing if a page is read again only when its date changes.
    std::optional<Duration> recheck = std::chrono::days(7);
};

struct WatchSettings {
    PerSite<SiteRules> sites;
    std::vector<Channel> channels;
    std::optional<Duration> heartbeat;
    FailOn fail_on;
    bool is_daemon = false;
    /// Nothing for the workspace's own minute of the night.
    std::optional<Schedule> schedule;
    std::optional<Duration> keep;
};

std::vector<Profile> profiles();
/// Throws `Failure` for a bad value.
WatchSettings read_watch_settings(const Config& config);

}  // namespace amble::watch
