#pragma once

#include <optional>

#include "base/hash.hpp"
#include "engine/store/workspace.hpp"
#include "tools/plan/outline.hpp"

namespace amble::plan {

struct TrialSite {
    std::uint64_t fetched = 0;
    /// Fetched or not.
    std::uint64_t found = 0;
    /// There are no more to find.
    bool is_whole = true;
    Duration crawl_delay{};
};

/// A site and its www twin count as one, since a start URL often redirects to the other.
std::string_view without_www(std::string_view site);

/// What a workspace shows of the sites that its job met.
struct Trial {
    std::string job;
    /// The assumptions stand for whatever it did not measure.
    Costs costs;
    std::uint64_t pages = 0;
    /// Of its archives.
    Bytes disk;
    /// By `without_www`.
    StringMap<TrialSite> sites;
    /// Of the pages that a watch's sitemaps list.
    double share_undated = 0;
};

/// Nothing if no page was ever answered there.
std::optional<Trial> read_trial(Workspace& workspace);

}  // namespace amble::plan
