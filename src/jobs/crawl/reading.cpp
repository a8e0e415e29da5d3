#include "jobs/crawl/reading.hpp"

#include "engine/store/packed_links.hpp"
#include "formats/html/css.hpp"
#include "formats/html/page.hpp"
#include "formats/html/refresh.hpp"
#include "formats/robots/directives.hpp"
#include "formats/url/query.hpp"
#include "formats/url/suffix.hpp"

namespace amble::crawl {
namespace {

/// What RFC 9110 section 4.1 asks every server to take.
constexpr std::size_t longest_url = 8000;

/// How a page's links, taken together, use one target.
struct Use {
    bool is_followed = false;
    bool is_embedded = false;
    bool is_framed = false;
};

robots::UsagePreferences usage_in(const ResponseHead& head, std::span<const html::Meta> metas) {
    robots::UsagePreferences preferences;
    for (const std::string_view field : {"Content-Usage", "Content-Signal"}) {
        for (const std::string_view value : head.find_all(field)) {
            preferences.add(robots::parse_usage(value));
        }
    }
    // TDMRep lets the page overrule its header.
    std::string_view reservation = head.find("TDM-Reservation").value_or("");
    for (const html::Meta& meta : metas) {
        reservation = meta.name == "tdm-reservation" ? meta.content : reservation;
    }
    if (trim(reservation) == "1") {
        preferences.add(robots::UsagePreference::tdm_reserved);
    }
    return preferences;
}

Reading read_preferences(const ResponseHead& head, std::span<const html::Meta> metas,
                         std::string_view token) {
    robots::Directives directives;
    for (const std::string_view value : head.find_all("X-Robots-Tag")) {
        directives.add_header(value, token);
    }
    for (const html::Meta& meta : metas) {
        directives.add_meta(meta.name, meta.content, token);
    }
    Reading reading{.nofollow = directives.nofollow, .preferences = usage_in(head, metas)};
    using enum robots::UsagePreference;
    for (const auto& [is_asked, preference] : {std::pair{directives.noindex, noindex},
                                               {directives.noarchive, noarchive},
                                               {directives.noai, noai},
                                               {directives.noimageai, noimageai}}) {
        if (is_asked) {
            reading.preferences.add(preference);
        }
    }
    return reading;
}

void add_refresh_header(html::Page& page, const Url& url, const ResponseHead& head) {
    const auto reference = html::refresh_target(head.find("Refresh").value_or(""));
    if (auto target = reference ? url.resolve(*reference) : std::nullopt) {
        page.links.push_back(
            {static_cast<std::uint32_t>(page.targets.size()), html::LinkKind::refresh});
        page.targets.push_back(std::move(*target));
    }
}

std::vector<Use> uses_in(const html::Page& page, bool nofollow) {
    std::vector<Use> uses(page.targets.size());
    for (const html::Link& link : page.links) {
        Use& use = uses[link.target];
        if (link.kind == html::LinkKind::embed) {
            use.is_embedded = true;
        } else {
            use.is_followed = use.is_followed || !(nofollow || robots::rel_is_nofollow(link.rel));
            use.is_framed = use.is_framed || link.kind == html::LinkKind::frame;
        }
    }
    return uses;
}

Outlink outlink_for(Url url, Use use, bool with_assets) {
    Outlink outlink = outlink_to(std::move(url), false);
    const bool is_file = outlink.skip == Skip::not_a_page;
    // A URL that is both linked and embedded is read as a page if it may be one.
    if ((use.is_embedded && (is_file || !use.is_followed)) ||
        (with_assets && use.is_framed && is_file)) {
        return outlink_to(std::move(outlink.url), true);
    }
    if (!use.is_followed && !outlink.skip) {
        outlink.skip = Skip::nofollow;
    }
    return outlink;
}

}  // namespace

Outlink outlink_to(Url url, bool is_asset) {
    const UrlKey key = key_of(url.href());
    Outlink outlink{std::move(url), key, is_asset};
    if (outlink.url.href().size() > longest_url) {
        outlink.skip = Skip::too_long;
    } else if (!is_asset && has_non_page_suffix(outlink.url)) {
        outlink.skip = Skip::not_a_page;
    }
    return outlink;
}

Reading read_html(const Url& url, const ResponseHead& head, std::string_view content,
                  const ReadingRules& rules) {
    html::Page page = html::read_page(content, head.find("Content-Type").value_or(""), url,
                                      {.with_embeds = rules.with_assets});
    add_refresh_header(page, url, head);
    for (Url& target : page.targets) {
        target = without_tracking(std::move(target).normalized());
    }
    Reading reading = read_preferences(head, page.metas, rules.token);
    reading.title = std::move(page.title);
    reading.has_unread_links = page.has_unread_links;
    if (!page.links.empty()) {
        reading.packed_links = pack_links(page.targets, page.links);
    }
    const std::vector<Use> uses = uses_in(page, reading.nofollow);
    reading.outlinks.reserve(uses.size());
    for (std::size_t i = 0; i < uses.size(); ++i) {
        reading.outlinks.push_back(
            outlink_for(std::move(page.targets[i]), uses[i], rules.with_assets));
    }
    return reading;
}

Reading read_head(const ResponseHead& head, const ReadingRules& rules) {
    return {.preferences = read_preferences(head, {}, rules.token).preferences};
}

Reading read_css(const Url& url, std::string_view content) {
    Reading reading;
    for (Url& target : html::read_stylesheet(content, url)) {
        reading.outlinks.push_back(outlink_to(std::move(target).normalized(), true));
    }
    return reading;
}

}  // namespace amble::crawl
