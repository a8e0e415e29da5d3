#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/watch/digest/digest.hpp"

namespace amble {

/// A changed line that is minor, or may prove to be once other pages and visits are known.
struct Clue {
    /// Workspaces store the letters.
    enum class Kind : char {
        /// It only moved, or only a time or its spacing differs.
        noise = 'n',
        /// It is the site's template.
        frame = 'f',
        /// The same, and an earlier visit found this edit on another page.
        told = 'r',

        // The rest are major as they stand.
        /// It is beside the content: template if other pages share the edit, or if it keeps
        /// flipping.
        margin = 'm',
        /// A short line of the content: template only if it keeps flipping.
        brief = 'b',
        /// Part of a card that stands for another page, whose own change may tell the news.
        teaser = 't',
    };

    Kind kind = Kind::noise;
    bool is_added = false;
    /// From 1, in the new text if it is added and else in the old.
    std::uint32_t number = 0;
    /// A hash of the line.
    std::uint64_t text = 0;
    /// For a margin's line that replaces another, a hash of the line above. For a teaser, the key
    /// of its page. Otherwise 0.
    std::uint64_t anchor = 0;

    bool is_minor() const {
        return kind == Kind::noise || kind == Kind::frame || kind == Kind::told;
    }
    bool operator==(const Clue&) const = default;
};

/// What a change's weight rests on. A changed line without a clue is an edit to the content.
struct Evidence {
    bool has_content_edit = true;
    std::vector<Clue> clues;

    /// What it cannot read counts as content.
    static Evidence decode(std::string_view text);
    std::string encode() const;

    Weight weight() const;
    /// Whether its only news is an edit to the template that an earlier visit has told.
    bool is_repeat() const;
    bool operator==(const Evidence&) const = default;
};

/// For display: the diff of a change's lines that have this weight.
std::string part_of_diff(const PageChange& change, Weight weight);

/// The same for all lines but noise and what was told before.
std::string untold_part_of_diff(const PageChange& change);

}  // namespace amble
