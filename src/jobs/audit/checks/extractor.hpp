#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "formats/dom/selector.hpp"

namespace re2 {
class RE2;
}

namespace amble::audit {

Result<std::shared_ptr<const re2::RE2>> compile_pattern(std::string_view pattern);

/// One custom extraction. It never changes, so threads can share it.
class Extractor {
public:
    /// What is kept of one page.
    static constexpr std::size_t most_values = 50;
    static constexpr std::size_t most_bytes = 2000;

    /// `name=CSS`, `name=CSS@attribute`, or `name=re:PATTERN`, which gives its first group if it
    /// has one.
    static Result<Extractor> parse(std::string_view text,
                                   std::string_view what_it_is = "extraction");

    const std::string& name() const { return name_; }
    /// What follows the "=".
    const std::string& match() const { return match_; }
    /// `tree` is null for a page that has none, and selectors then find nothing.
    std::vector<std::string> values_in(std::string_view source, const dom::Document* tree) const;

private:
    std::string value_of(dom::Node node) const;

    std::string name_;
    std::string match_;
    std::optional<dom::Selector> selector_;
    std::string attribute_;
    std::shared_ptr<const re2::RE2> pattern_;
};

/// A check of the user's own: every page must have a match, or none may.
struct CustomCheck {
    Extractor extractor;
    bool is_forbidden = false;

    std::string id() const { return "custom-" + extractor.name(); }
};

}  // namespace amble::audit
