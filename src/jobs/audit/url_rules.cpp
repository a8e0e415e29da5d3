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

}  // namespace

std::string_view reason_to_skip(const Url& url, Purpose purpose, const Route& route,
                                const amble::Settings& common, const AuditSettings& settings) {
    if (route.hops > most_redirects) {
        return "too many redirects lead to it";
    }
    const UrlPatterns& filter = common.sites.of(url.host()).filter;
    if (filter.excludes(url.href())) {
        return "it matches --exclude-url";
    }
    if (purpose == Purpose::page && !route.from_start && !filter.passes(url.href())) {
        return "it does not match --include-url";
    }
    // What the user named, or a sitemap lists, is a page whatever its address.
    if (purpose != Purpose::file && route.referrer && !route.from_start && is_action(url)) {
        return "a request would do something, such as log out";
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
