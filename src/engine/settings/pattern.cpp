#include "engine/settings/pattern.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/url/url.hpp"

namespace amble {
namespace {

bool any_is_found(const std::vector<Pattern>& patterns, std::string_view url) {
    const std::string normal = patterns.empty() ? "" : normal_href(url);
    return std::ranges::any_of(patterns, [&](const Pattern& one) {
        return one.is_found_in(normal) || (normal != url && one.is_found_in(url));
    });
}

}  // namespace

Result<Pattern> Pattern::parse(std::string_view text) {
    if (text.empty()) {
        return bad_input("an empty pattern would match everything", "leave it out");
    }
    Pattern pattern;
    pattern.expression_ = std::make_shared<RE2>(text, RE2::Quiet);
    if (!pattern.expression_->ok()) {
        return bad_input(fmt::format("{} is not a regular expression ({})", in_quotes(text),
                                     printable(pattern.expression_->error())),
                         R"(write it in RE2's syntax, like /blog/.*\.html$)");
    }
    return pattern;
}

bool Pattern::is_found_in(std::string_view text) const {
    return RE2::PartialMatch(text, *expression_);
}

void Pattern::erase_from(std::string& text) const {
    RE2::GlobalReplace(&text, *expression_, "");
}

bool UrlPatterns::excludes(std::string_view url) const {
    return any_is_found(exclude, url);
}

bool UrlPatterns::passes(std::string_view url) const {
    return (include.empty() || any_is_found(include, url)) && !excludes(url);
}

}  // namespace amble
