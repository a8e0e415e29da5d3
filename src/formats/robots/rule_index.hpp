#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/robots/lines.hpp"
#include "formats/robots/pattern.hpp"
#include "formats/robots/rules.hpp"

namespace amble::robots {

/// Allow and Disallow rules, indexed so that a URL is tested only against those that could match.
///
/// Rules are sorted by literal prefix ("head"), and each links to the nearest earlier rule whose
/// head is a prefix of its own. Every head that is a prefix of a URL is also a prefix of the last
/// head that sorts at or before that URL. So a binary search and one walk along the links find all.
class RuleIndex {
public:
    explicit RuleIndex(std::span<const Line> lines);

    /// The longest matching pattern wins. In a tie Allow wins, and then the earlier line.
    Verdict check(const Target& target) const;

private:
    /// A part of `strings_`.
    struct Slice {
        std::uint32_t start = 0;
        std::uint32_t size = 0;
    };

    struct Rule {
        Slice text;
        Slice pattern;
        std::uint32_t head_size = 0;
        /// A position in `rules_` counted from 1, or 0 for none.
        std::uint32_t link = 0;
        int line = 0;
        bool allows = false;

        bool outranks(const Rule& other) const;
    };

    void add(const Line& line);
    void link_rules();
    /// Appends `text` to `strings_`, unless that already ends with it.
    Slice store(std::string_view text);

    std::string_view view(Slice slice) const { return {strings_.data() + slice.start, slice.size}; }
    std::string_view head(const Rule& rule) const {
        return view({rule.pattern.start, rule.head_size});
    }

    std::string strings_;
    std::vector<Rule> rules_;
};

}  // namespace amble::robots
