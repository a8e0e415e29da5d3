#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "jobs/watch/digest/digest.hpp"
#include "jobs/watch/digest/excerpt.hpp"

namespace amble {

/// The content of a message for people, independent of its output format. Its strings are printable
/// lines of bounded length, and still need escaping.
struct Listing {
    struct Link {
        /// Empty if the address is too long to give in full, or not safe to link.
        std::string url;
        std::string text;
    };

    struct Item {
        /// A page's title, a problem, "The same edit on 40 pages".
        std::string label;
        std::string detail;
        std::vector<Link> links;
        /// "and 37 more", or empty.
        std::string more_links;
        Link moved_to;
        diff::Diff diff;
        /// "and 12 more changed lines", why there is no diff, or empty.
        std::string diff_note;

        /// `diff` as a terminal shows it, with headings and without line numbers. Every line ends
        /// in LF.
        std::string diff_text(bool colored) const;
    };

    struct Section {
        std::string heading;
        bool is_warning = false;
        std::vector<Item> items;
        /// "and 80 more", or empty.
        std::string more_items;
    };

    std::string headline;
    std::string facts;
    std::vector<Section> sections;
    /// Sentences for the end.
    std::vector<std::string> notes;
};

struct ListingLimits {
    std::size_t items_a_section = 0;
    std::size_t links_an_item = 0;
    /// With no rows, the pages' own diffs are left out, and a shared edit gets one row.
    ExcerptLimits diffs;
};

/// Renders with the most generous limits, up to `widest`, that keep the result within `most` bytes.
/// The tightest limits give only the headline and the sections' counts.
std::string render_within(Bytes most, const Digest& digest, ListingLimits widest,
                          const std::function<std::string(const Listing&)>& render);

}  // namespace amble
