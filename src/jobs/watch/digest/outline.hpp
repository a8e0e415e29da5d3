#pragma once

#include <vector>

#include "formats/diff/diff.hpp"
#include "jobs/watch/digest/digest.hpp"

namespace amble {

/// A visit's changes, with the edits that several pages have taken out of each and put in one
/// place. It points into its digest.
struct Outline {
    struct Entry {
        const PageChange* change = nullptr;
        /// What no other page has.
        diff::Diff own;
        /// Places in `shared`.
        std::vector<std::size_t> shares;

        /// Whether the shared edits say all there is to say about this page.
        bool is_covered() const { return own.empty() && !shares.empty(); }
    };

    struct Shared {
        diff::Diff example;
        /// Places in `entries`, in order.
        std::vector<std::size_t> pages;
    };

    /// One for each of the digest's changes, in its order.
    std::vector<Entry> entries;
    /// Those with the most pages first.
    std::vector<Shared> shared;
};

/// Reads at most 16 MB of distinct diffs. The entry for one past that, or malformed, has no edits.
Outline outline_of(const Digest& digest);

}  // namespace amble
