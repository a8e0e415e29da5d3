#include "jobs/audit/leads.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "engine/render/trackers.hpp"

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
                                const Engine& engine, const AuditSettings& settings) {
    if (route.hops > most_redirects) {
        return "too many redirects lead to it";
    }
    const UrlPatterns& filter = engine.settings().sites.of(url.host()).filter;
    if (filter.excludes(url.href())) {
        return "it matches --exclude-url";
    }
    if (purpose == Purpose::page && !route.from_start && !filter.passes(url.href())) {
        return "it does not match --include-url";
    }
    if (counts_as_visit(url, purpose, route) && !settings.allows_request(url)) {
        return "a request would count as a visit";
    }
    return {};
}

Order order_for(Url url, Purpose purpose, const Route& route) {
    constexpr auto purposes =
        std::to_array<std::string_view>({"page", "asset", "outside", "probe"});
    const bool is_media =
        purpose == Purpose::file && (route.kind == ReferenceKind::media || has_media_suffix(url));
    const bool is_document = purpose != Purpose::file && route.kind <= ReferenceKind::frame;
    return {
        .request = {.url = std::move(url),
                    .purpose = purposes.at(std::to_underlying(purpose)),
                    .accept = std::string(is_document ? accept_pages : accept_anything)},
        .need = is_media || purpose == Purpose::outside ? Need::status : Need::content,
    };
}

}  // namespace amble::audit
