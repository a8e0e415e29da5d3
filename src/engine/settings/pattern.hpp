#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace re2 {
class RE2;
}

namespace amble {

/// A regular expression from the user. RE2 matches in linear time, and from any thread.
class Pattern {
public:
    static Result<Pattern> parse(std::string_view text);

    bool is_found_in(std::string_view text) const;
    void erase_from(std::string& text) const;

private:
    std::shared_ptr<const re2::RE2> expression_;
};

/// `--include-url` and `--exclude-url`. They match a URL as it is written, or in its normal form.
struct UrlPatterns {
    std::vector<Pattern> include;
    std::vector<Pattern> exclude;

    bool excludes(std::string_view url) const;
    bool passes(std::string_view url) const;
};

}  // namespace amble
