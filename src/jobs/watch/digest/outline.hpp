#pragma once

#include <vector>

#include "formats/diff/shared_edits.hpp"
#include "jobs/watch/digest/digest.hpp"

namespace amble {

/// A visit's changes, with the edits that several pages share factored out and listed once. It
/// points into its digest.
struct Outline {
    struct Entry {
        const PageChange* change = nullptr;
        /// The edits that only this page has.
        diff::Diff own;
        /// Indices into `shared`.
        std::vector<std::size_t> shares;

        /// Whether all of this page's edits are shared ones.
        bool is_covered() const { return own.empty() && !shares.empty(); }
    };

    /// In the digest's order.
    std::vector<Entry> entries;
    /// Those with the most pages first. Their `pages` are indices into `entries`.
    std::vector<diff::SharedEdit> shared;
};

/// Of the changes that are not folded, without the minor lines of the major ones.
/// Parses at most 16 MB of distinct diffs. A diff past that limit, or malformed, gives no edits.
Outline outline_of(const Digest& digest);
/// The same for all that `outline_of` leaves out.
Outline outline_of_minor_edits(const Digest& digest);

/// Up to `most` indices into `outline.entries`, in display order. If not all fit, it picks
/// round-robin from the shared edits and the kinds of change, so that no one kind hides the rest.
std::vector<std::size_t> fair_sample(const Outline& outline, std::size_t most);

}  // namespace amble
