#include "jobs/crawl/reading.hpp"

#include <algorithm>
#include <span>
#include <unordered_set>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "engine/store/packed_links.hpp"
#include "engine/warc/gzip_member.hpp"
#include "formats/html/embeds.hpp"
#include "formats/html/empty_shell.hpp"
#include "formats/html/link_header.hpp"
#include "formats/html/loaded_files.hpp"
#include "formats/html/media_type.hpp"
#include "formats/html/page.hpp"
#include "formats/html/refresh.hpp"
#include "formats/robots/directives.hpp"
#include "formats/url/query.hpp"
#include "formats/url/suffix.hpp"

namespace amble::crawl {
namespace {

using html::LinkKind;

/// What RFC 9110 section 4.1 asks every server to take.
constexpr std::size_t longest_url = 8000;
/// A page with more links than this is no empty shell, and is spared a second look.
constexpr std::ptrdiff_t most_links_of_a_shell = 30;

/// How a page's links, taken together, use one target.
struct Use {
    bool is_linked = false;
    bool is_followed = false;
    bool is_embedded = false;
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

Outlink outlink_of(Url url, QueuedAs kind) {
    const UrlKey key = key_of(url.href());
    const bool is_too_long = url.href().size() > longest_url;
    return {std::move(url), key, kind, is_too_long ? std::optional(Skip::too_long) : std::nullopt};
}

Url as_requested(Url url) {
    return without_tracking(std::move(url).without_credentials());
}

void add_target(html::Page& page, std::optional<Url> target, LinkKind kind, std::string rel = {}) {
    if (target) {
        page.links.push_back(
            {static_cast<std::uint32_t>(page.targets.size()), kind, "", std::move(rel)});
        page.targets.push_back(std::move(*target));
    }
}

void add_header_links(html::Page& page, const Served& served, const Takings& takes) {
    if (const auto target = html::refresh_target(served.head.find("Refresh").value_or(""))) {
        add_target(page, served.url.resolve(*target), LinkKind::refresh);
    }
    if (!takes.whole_site) {
        return;
    }
    for (const std::string_view value : served.head.find_all("Link")) {
        for (const html::HeaderLink& link : html::read_link_header(value)) {
            if (html::names_a_page(link.rel, link.type)) {
                add_target(page, served.url.resolve(link.target), LinkKind::relation,
                           to_valid_utf8(shortened(link.rel, html::longest_rel)));
            }
        }
    }
}

/// What the page wanted and the browser did not load, such as another host's pictures.
bool is_left_to_the_crawl(const render::RequestRecord& request) {
    using enum render::RequestOutcome;
    const auto fate = request.fate;
    // The browser makes up an icon's address if the page names none.
    const bool is_file =
        request.type != render::ResourceType::stream && request.type != render::ResourceType::icon;
    return request.method == "GET" && is_file &&
           (fate == unfinished || fate == refused || fate == foreign || fate == unnecessary ||
            fate == excessive);
}

/// The page as scripts left it. What they took out of it is still wanted: a replay loads it first.
html::Page with_rendering(html::Page served, const render::Rendering& rendering,
                          html::ReadOptions options) {
    html::Page page =
        html::read_page(rendering.html, "text/html; charset=utf-8", rendering.location, options);
    std::unordered_set<UrlKey> shown;
    for (const Url& target : page.targets) {
        shown.insert(key_of(target.href()));
    }
    for (html::Link& link : served.links) {
        if (const Url& target = served.targets[link.target];
            !shown.contains(key_of(target.href()))) {
            add_target(page, target, link.kind, std::move(link.rel));
            page.links.back().text = std::move(link.text);
        }
    }
    for (const render::RequestRecord& request : rendering.requests) {
        if (options.with_embeds && is_left_to_the_crawl(request)) {
            add_target(page, request.url, LinkKind::embed);
        }
    }
    if (const auto& way = rendering.navigation;
        way && way->cause != render::Navigation::Cause::form) {
        add_target(page, way->target, LinkKind::refresh);
    }
    page.metas.insert(page.metas.end(), served.metas.begin(), served.metas.end());
    page.has_unread_links = page.has_unread_links || served.has_unread_links || rendering.truncated;
    return page;
}

Shortfall shortfall_of(const html::Page& page, const Served& served) {
    const render::Rendering* rendering = served.rendering;
    if (rendering && rendering->ending != render::Ending::settled) {
        return Shortfall::rendering_failed;
    }
    if (rendering && rendering->is_endless) {
        return Shortfall::endless_scroll;
    }
    if (page.has_unread_links) {
        return Shortfall::too_many_links;
    }
    const auto count = [&page](LinkKind kind) {
        return std::ranges::count(page.links, kind, &html::Link::kind);
    };
    const bool is_shell = !rendering && count(LinkKind::anchor) <= most_links_of_a_shell &&
                          count(LinkKind::refresh) == 0 && html::is_empty_shell(served.content);
    return is_shell ? Shortfall::empty_shell : Shortfall::none;
}

std::vector<Use> uses_in(const html::Page& page, bool nofollow, const ReadingRules& rules) {
    std::vector<Use> uses(page.targets.size());
    for (const html::Link& link : page.links) {
        Use& use = uses[link.target];
        if (link.kind == LinkKind::embed || (link.kind == LinkKind::frame && rules.takes.embeds)) {
            use.is_embedded = rules.takes.embeds;
        } else if (rules.follows_links &&
                   (link.kind != LinkKind::relation || rules.takes.whole_site)) {
            use.is_linked = true;
            use.is_followed = use.is_followed || rules.takes.follows_nofollow ||
                              !(nofollow || robots::rel_is_nofollow(link.rel));
        }
    }
    return uses;
}

void add_outlinks(Reading& reading, Url target, Use use, const Takings& takes) {
    if (use.is_embedded) {
        reading.outlinks.push_back(embed_of(target));
    }
    // An embed that proves to be a page is read as one anyway.
    if (use.is_followed || (use.is_linked && !use.is_embedded)) {
        Outlink& link = reading.outlinks.emplace_back(link_to(std::move(target), takes));
        link.skip = link.skip || use.is_followed ? link.skip : Skip::nofollow;
    }
}

}  // namespace

Outlink link_to(Url url, const Takings& takes) {
    const bool is_file = has_non_page_suffix(url);
    Outlink link = outlink_of(std::move(url), is_file ? QueuedAs::document : QueuedAs::link);
    if (is_file && !link.skip && !takes.takes_link(link.url)) {
        link.skip = Skip::not_a_page;
    }
    return link;
}

Outlink embed_of(Url url) {
    return outlink_of(std::move(url), QueuedAs::asset);
}

Reading read_html(const Served& served, const ReadingRules& rules) {
    const html::ReadOptions options{.with_embeds = rules.takes.embeds || rules.takes.whole_site};
    html::Page page = html::read_page(served.content, served.head.find("Content-Type").value_or(""),
                                      served.url, options);
    const bool is_rendered = served.rendering && served.rendering->has_html();
    if (is_rendered) {
        page = with_rendering(std::move(page), *served.rendering, options);
    }
    add_header_links(page, served, rules.takes);
    for (Url& target : page.targets) {
        target = as_requested(std::move(target));
    }
    Reading reading = read_preferences(served.head, page.metas, rules.token);
    reading.title = std::move(page.title);
    reading.shortfall = rules.follows_links ? shortfall_of(page, served) : Shortfall::none;
    if (is_rendered) {
        warc::append_gzip_member(reading.rendering, {served.rendering->html});
    }
    if (!page.links.empty() && rules.follows_links) {
        reading.packed_links = pack_links(page.targets, page.links);
    }
    const std::vector<Use> uses = uses_in(page, reading.nofollow, rules);
    reading.outlinks.reserve(uses.size());
    for (std::size_t i = 0; i < uses.size(); ++i) {
        add_outlinks(reading, std::move(page.targets[i]), uses[i], rules.takes);
    }
    return reading;
}

Reading read_other(const Served& file, const ReadingRules& rules) {
    Reading reading{.preferences = read_preferences(file.head, {}, rules.token).preferences};
    if (rules.takes.embeds) {
        const std::string type = html::media_type(file.head.find("Content-Type").value_or(""));
        for (Url& target : html::files_loaded_by(file.content, type, file.url)) {
            reading.outlinks.push_back(embed_of(as_requested(std::move(target))));
        }
    }
    return reading;
}

}  // namespace amble::crawl
