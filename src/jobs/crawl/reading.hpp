#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/net/response_head.hpp"
#include "engine/store/page_rows.hpp"
#include "formats/url/url.hpp"
#include "jobs/crawl/skip.hpp"

namespace amble::crawl {

/// A URL that a page leads to, in its normal form and without tracking.
struct Outlink {
    Url url;
    UrlKey key;
    bool is_asset = false;
    /// As far as the page alone tells.
    std::optional<Skip> skip;
};

/// What a crawl takes from a page or a style sheet.
struct Reading {
    std::string title;
    bool nofollow = false;
    /// Those that the response itself states.
    robots::UsagePreferences preferences;
    /// Empty if there are none.
    std::string packed_links;
    std::vector<Outlink> outlinks;
    bool has_unread_links = false;
};

struct ReadingRules {
    /// The robots.txt token, which meta tags and headers may name too.
    std::string_view token;
    bool with_assets = false;
};

// These may run on any thread.

Outlink outlink_to(Url url, bool is_asset);
Reading read_html(const Url& url, const ResponseHead& head, std::string_view content,
                  const ReadingRules& rules);
/// For a response that is no HTML.
Reading read_head(const ResponseHead& head, const ReadingRules& rules);
Reading read_css(const Url& url, std::string_view content);

}  // namespace amble::crawl
