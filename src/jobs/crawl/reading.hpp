#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/net/response_head.hpp"
#include "engine/render/rendering.hpp"
#include "engine/store/frontier.hpp"
#include "engine/store/page_rows.hpp"
#include "formats/robots/usage_preferences.hpp"
#include "formats/url/url.hpp"
#include "jobs/crawl/skip.hpp"
#include "jobs/crawl/takings.hpp"

namespace amble::crawl {

/// A URL that a page leads to, as it is written there, but without tracking.
struct Outlink {
    Url url;
    UrlKey key;
    /// `link`, `document` or `asset`.
    QueuedAs kind = QueuedAs::link;
    /// As far as the page alone tells.
    std::optional<Skip> skip;

    bool is_embed() const { return kind == QueuedAs::asset; }
};

/// What a crawl takes from a page, a style sheet or a script.
struct Reading {
    std::string title;
    bool nofollow = false;
    /// Those that the response itself states.
    robots::UsagePreferences preferences;
    /// Empty if there are none.
    std::string packed_links;
    std::vector<Outlink> outlinks;
    Shortfall shortfall = Shortfall::none;
    /// The HTML that the browser made of it, gzipped. Empty if it was not rendered.
    std::string rendering;
};

struct ReadingRules {
    /// The robots.txt token, which meta tags and headers may name too.
    std::string_view token;
    const Takings& takes;
    /// False for another site's frame, of which only what it embeds counts.
    bool follows_links = true;
};

/// A response that is to be read.
struct Served {
    const Url& url;
    const ResponseHead& head;
    std::string_view content;
    /// Null unless the browser has had it.
    const render::Rendering* rendering = nullptr;
};

// These may run on any thread.

Outlink link_to(Url url, const Takings& takes);
Outlink embed_of(Url url);

Reading read_html(const Served& served, const ReadingRules& rules);
/// For a response that is no page.
Reading read_other(const Served& file, const ReadingRules& rules);

}  // namespace amble::crawl
