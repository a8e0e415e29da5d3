#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/time.hpp"
#include "formats/robots/usage_preferences.hpp"
#include "formats/url/url.hpp"

namespace amble::robots {

/// How much of a robots.txt is read: the least that RFC 9309 section 2.5 allows.
constexpr Bytes most_read = kibibytes(500);
/// A longer Crawl-delay is capped at this.
constexpr Duration longest_crawl_delay = std::chrono::days(30);

/// How a `User-agent` line is compared with our token. Case never matters.
enum class NameMatch {
    leading_token,  ///< "Amble/1.0" names Amble.
    whole_value,
};

struct Verdict {
    bool allowed = true;
    /// The deciding line, counted from 1, and its text. 0 and empty if no rule decided.
    int line = 0;
    std::string_view rule;
};

/// The rules of one robots.txt for one crawler. Immutable, so any thread may match against them.
/// Copies share their contents, and empty rules allocate nothing.
class Rules {
public:
    /// No rules: everything is allowed.
    Rules() = default;

    /// Never fails. Only the complete lines in the first `most_read` bytes are read.
    static Rules parse(std::string_view file, std::string_view token, NameMatch match);

    /// The verdict's text lives as long as these rules.
    Verdict check(const Url& url) const;

    /// What the Content-Signal and Content-Usage lines say about the URL.
    UsagePreferences preferences_for(const Url& url) const;

    /// The longest Crawl-delay in the groups that apply to this crawler.
    std::optional<Duration> crawl_delay() const;
    /// The values of the Sitemap lines, as written.
    const std::vector<std::string>& sitemaps() const;

private:
    struct Contents;

    std::shared_ptr<const Contents> contents_;
};

}  // namespace amble::robots
