#include "jobs/audit/url_rules.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "engine/render/trackers.hpp"
#include "formats/url/query.hpp"

namespace amble::audit {
namespace {

bool has_media_suffix(const Url& url) {
    static const auto suffixes = split(
        ".3gp .aac .avi .flac .flv .m4a .m4b .m4v .mkv .mov .mp3 .mp4 .mpeg .mpg .oga .ogg .ogv "
        ".opus .wav .weba .webm .wma .wmv",
        " ");
    const std::string path = lowercase(url.path());
    return std::ranges::any_of(suffixes, [&](auto suffix) { return path.ends_with(suffix); });
}

bool counts_as_visit(const Url& url, Purpose purpose, const Route& route) {
    if (purpose == Purpose::outside && render::is_tracking_service(url)) {
        return true;
    }
    return is_resource(route.kind) && render::is_collection_request("GET", url);
}

bool words_show_an_action(const FoundReference& link, const Url& target) {
    static const auto leaving = split(
        "log out|logout|log off|sign out|signout|sign off|abmelden|ausloggen|déconnexion|se "
        "déconnecter|cerrar sesión|uitloggen|logga ut|wyloguj|ログアウト|Выйти",
        "|");
    static const auto buying = split(
        "add to cart|add to basket|add to bag|add to wishlist|in den warenkorb|ajouter au "
        "panier|añadir al carrito",
        "|");
    const auto says = [&](std::string_view words) {
        return equals_ignoring_case(link.text, words);
    };
    // A page about buying has a plain address.
    return std::ranges::any_of(leaving, says) ||
           ((target.query() || link.traits.nofollow) && std::ranges::any_of(buying, says));
}

}  // namespace

std::vector<const Url*> targets_that_act(const Examined& examined) {
    std::vector<const Url*> targets;
    for (const FoundReference& link : examined.references) {
        const Url& target = examined.targets[link.target];
        // A link that a script handles often has "/" or "#" for its address.
        if (link.kind == ReferenceKind::link && target.target() != "/" && link.fragment.empty() &&
            words_show_an_action(link, target)) {
            targets.push_back(&target);
        }
    }
    return targets;
}

std::string_view reason_to_skip(const Url& url, Purpose purpose, const Route& route,
                                const amble::Settings& common, const AuditSettings& settings) {
    if (route.hops > most_redirects) {
        return "too many redirects lead to it";
    }
    const UrlPatterns& filter = common.sites.of(url.host()).filter;
    if (filter.excludes(url.href())) {
        return "it matches --exclude-url";
    }
    if (purpose == Purpose::page && !route.from_start && !route.is_mapped &&
        !filter.passes(url.href())) {
        return "it does not match --include-url";
    }
    // What the user named, or a sitemap lists, is a page whatever its address.
    const bool is_opened = purpose != Purpose::file || route.kind <= ReferenceKind::frame;
    if (is_opened && route.referrer && !route.from_start && is_action(url)) {
        return would_act;
    }
    if (counts_as_visit(url, purpose, route) && !settings.allows_request(url)) {
        return "a request would count as a visit";
    }
    return {};
}

CacheRequest request_for(Url url, Purpose purpose, const Route& route) {
    constexpr auto purposes =
        std::to_array<std::string_view>({"page", "asset", "outside", "probe"});
    const bool is_media =
        purpose == Purpose::file && (route.kind == ReferenceKind::media || has_media_suffix(url));
    const bool is_document = purpose != Purpose::file && route.kind <= ReferenceKind::frame;
    return {
        .request = {.url = std::move(url),
                    .purpose = purposes.at(std::to_underlying(purpose)),
                    .accept = std::string(is_document ? accept_pages : accept_anything),
                    .redirects = route.hops},
        .need = is_media || purpose == Purpose::outside ? BodyNeed::status : BodyNeed::content,
    };
}

}  // namespace amble::audit
