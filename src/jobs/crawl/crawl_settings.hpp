#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/settings/settings.hpp"
#include "jobs/crawl/options.hpp"
#include "jobs/crawl/takings.hpp"

namespace amble::crawl {

struct CrawlSettings {
    Takings takes;
    Scope scope = Scope::host;
    /// From `--sitemap`.
    std::vector<Start> sitemaps;
    bool renders = false;
    bool retry_failed = false;
    bool refresh = false;
    bool is_broad = false;
    bool follows_queries = true;
    bool crawls_mirrors = false;
    /// How many requests that find nothing new close a trap.
    std::optional<int> trap_limit = 50;
    std::optional<robots::Purpose> purpose;
    /// If it is not, the purpose of the last run stands.
    bool is_purpose_given = false;
    /// Changes whenever the choice of URLs does.
    std::string selection;
};

std::vector<Profile> profiles();
CrawlSettings read_crawl_settings(const Config& config);
/// Throws `Failure` for a broad crawl that no owner could write to.
void require_contact(const CrawlSettings& crawl, const Settings& settings);

/// As `--purpose` has it.
std::string_view name_of(robots::Purpose use);

}  // namespace amble::crawl
