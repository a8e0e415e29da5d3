#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "jobs/watch/digest/digest.hpp"

namespace amble {

/// The latest visits of one workspace.
struct VisitHistory {
    /// Neither rendering shows more than this, so there is no need to load more.
    static constexpr std::size_t most_visits = 400;
    static constexpr std::size_t most_changes_a_visit = 5'000;
    static constexpr std::size_t most_changes = 20'000;

    /// Any number that stays the same for the life of the workspace. The feed's ids derive from it.
    std::uint64_t seed = 0;
    /// Newest first.
    std::vector<Digest> visits;
    /// How many older visits were not loaded.
    std::uint64_t earlier_visits = 0;
};

/// A timeline with side-by-side diffs and filters, in one file that works offline.
std::string render_changes_page(const VisitHistory& history);
/// An Atom feed with an entry for each visit that `has_news`.
std::string render_changes_feed(const VisitHistory& history);

}  // namespace amble
