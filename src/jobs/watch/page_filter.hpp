#pragma once

#include <string>
#include <vector>

#include "engine/settings/config.hpp"
#include "engine/settings/pattern.hpp"
#include "formats/dom/text.hpp"
#include "formats/url/url.hpp"

namespace amble::watch {

/// Which of a site's pages count, and which of their text.
struct PageFilter {
    /// An option and its value, as given. A workspace stores these.
    struct Rule {
        std::string name;
        std::string value;

        bool operator==(const Rule&) const = default;
    };

    struct Section;

    UrlPatterns urls;
    dom::TextFilter elements;
    std::vector<Pattern> ignore_text;
    /// With those of `sections`, whose names start with their prefix and a space.
    std::vector<Rule> rules;
    /// From `[page]` tables, the longest prefix first.
    std::vector<Section> sections;

    /// Both throw `Failure` for a bad selector or pattern.
    static PageFilter read(const Values& values);
    /// Any of its options that `overrides` sets replaces that option's rules.
    static PageFilter from_rules(const std::vector<Rule>& rules, const Table& overrides = {});

    /// Call it in the order of the prefixes.
    void add_section(std::string prefix, const Values& values);
    /// The filter for one page's text.
    const PageFilter& of(const Url& page) const;
    /// Those of `rules` that `of` needs for this page.
    std::vector<Rule> rules_for(const Url& page) const;
};

struct PageFilter::Section {
    /// Of a page's path and query, in their normal form.
    std::string prefix;
    PageFilter filter;
};

}  // namespace amble::watch
