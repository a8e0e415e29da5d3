#pragma once

#include <string>
#include <vector>

#include "engine/settings/config.hpp"
#include "engine/settings/pattern.hpp"
#include "formats/dom/text.hpp"

namespace amble::watch {

/// Which of a site's pages count, and which of their text.
struct PageFilter {
    /// An option and its value, as given. A workspace stores these.
    struct Rule {
        std::string name;
        std::string value;

        bool operator==(const Rule&) const = default;
    };

    UrlPatterns urls;
    dom::TextFilter elements;
    std::vector<Pattern> ignore_text;
    std::vector<Rule> rules;

    /// Both throw `Failure` for a bad selector or pattern.
    static PageFilter read(const Values& values);
    /// Any of its options that `overrides` sets replaces that option's rules.
    static PageFilter from_rules(const std::vector<Rule>& rules, const Table& overrides = {});
};

}  // namespace amble::watch
