#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "engine/settings/settings.hpp"
#include "jobs/watch/options.hpp"
#include "jobs/watch/page_filter.hpp"

namespace amble::watch {

/// Which changes of some pages people want to hear of.
struct Interest {
    /// As `PageFilter::Section::prefix`.
    std::string prefix;
    NotifyOn notify_on = NotifyOn::major;
    std::vector<Pattern> alerts;
};

struct SiteRules {
    PageFilter filter;
    /// Nothing if a page is read again only when its date changes.
    std::optional<Duration> recheck = std::chrono::days(7);
    /// Its own table sets `--include-url`.
    bool has_own_patterns = false;
    /// Nothing for the workspace's own minute of the night.
    std::optional<Schedule> schedule;
    /// The longest prefix first. The last is for all pages.
    std::vector<Interest> interests;

    const Interest& interest_in(const Url& page) const;
};

struct WatchSettings {
    PerSite<SiteRules> sites;
    /// By the host of the table that names them, which is empty for the whole job.
    std::map<std::string, std::vector<Channel>> channels;
    /// The kinds of channel, as their keys start, that the user has given up on purpose.
    std::set<std::string, std::less<>> dropped_channels;
    std::optional<Duration> heartbeat;
    FailOn fail_on;
    bool is_daemon = false;
    std::optional<Duration> keep;
    /// That one run asks for.
    std::optional<std::uint64_t> max_pages;
};

std::vector<Profile> profiles();
/// Throws `Failure` for a bad value.
WatchSettings read_watch_settings(const Config& config);

}  // namespace amble::watch
