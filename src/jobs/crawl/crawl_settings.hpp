#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/settings/settings.hpp"
#include "formats/robots/usage_preferences.hpp"

namespace amble::crawl {

struct CrawlSettings {
    bool with_assets = false;
    bool retry_failed = false;
    bool refresh = false;
    bool is_broad = false;
    bool follows_queries = true;
    bool crawls_mirrors = false;
    /// The fruitless requests that close a trap.
    std::optional<int> trap_limit = 50;
    std::optional<robots::Purpose> purpose;
    /// `--purpose none` lifts the one that the workspace remembers.
    bool is_purpose_given = false;
    /// Changes whenever the choice of URLs does.
    std::string selection;
};

OptionGroups options();
std::vector<Profile> profiles();
CrawlSettings read_crawl_settings(const Config& config);
/// Throws `Failure` for a broad crawl that no owner could write to.
void require_contact(const CrawlSettings& crawl, const Settings& settings);

/// As `--purpose` has it.
std::string_view name_of(robots::Purpose use);

}  // namespace amble::crawl
