#include "engine/render/trackers.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace amble::render {
namespace {

/// Each with its subdomains.
constexpr std::string_view service_domains =
    // Google
    "google-analytics.com analytics.google.com googletagmanager.com googletagservices.com "
    "googleadservices.com googlesyndication.com doubleclick.net adservice.google.com "
    "app-measurement.com adtrafficquality.google "
    // Social networks
    "connect.facebook.net analytics.twitter.com ads-twitter.com ads.linkedin.com snap.licdn.com "
    "analytics.tiktok.com ct.pinterest.com tr.snapchat.com sc-static.net alb.reddit.com "
    "pixel-config.reddit.com q.quora.com "
    // Analytics
    "clarity.ms bat.bing.com hotjar.com hotjar.io segment.com segment.io mixpanel.com mxpnl.com "
    "amplitude.com heapanalytics.com heap-api.com fullstory.com mouseflow.com crazyegg.com "
    "luckyorange.com smartlook.com contentsquare.net logrocket.io lr-ingest.io pendo.io "
    "posthog.com rudderlabs.com kissmetrics.io plausible.io usefathom.com matomo.cloud piwik.pro "
    "simpleanalyticscdn.com goatcounter.com gc.zgo.at umami.is statcounter.com getclicky.com "
    "cloudflareinsights.com vercel-insights.com va.vercel-scripts.com stats.wp.com pixel.wp.com "
    "monorail-edge.shopifysvc.com chartbeat.com chartbeat.net parsely.com scorecardresearch.com "
    "quantserve.com mc.yandex.ru mc.yandex.com hm.baidu.com cnzz.com omtrdc.net 2o7.net "
    "demdex.net adobedtm.com tiqcdn.com hs-analytics.net track.hubspot.com munchkin.marketo.net "
    "mktoresp.com pi.pardot.com analytics.ahrefs.com "
    // Monitoring
    "nr-data.net js-agent.newrelic.com ingest.sentry.io ingest.us.sentry.io ingest.de.sentry.io "
    "browser-intake-datadoghq.com browser-intake-datadoghq.eu sessions.bugsnag.com go-mpulse.net "
    // Advertising
    "adnxs.com adsrvr.org amazon-adsystem.com criteo.com criteo.net taboola.com outbrain.com "
    "pubmatic.com rubiconproject.com openx.net casalemedia.com adroll.com moatads.com "
    "doubleverify.com adsafeprotected.com carbonads.com carbonads.net ethicalads.io";

/// The tracking endpoints of hosts that also serve content: a domain and a path prefix.
constexpr std::string_view service_places =
    "facebook.com/tr google.com/pagead/ google.com/ccm/ google.com/ads/ linkedin.com/px "
    "t.co/i/adsct youtube.com/api/stats/ redditstatic.com/ads/ s.pinimg.com/ct/";

constexpr std::string_view collection_path_endings =
    "/g/collect /j/collect /r/collect /mp/collect /__utm.gif /gtag/js /gtm.js /matomo.php "
    "/piwik.php /ppms.php /cdn-cgi/rum /i/v0/e/";
constexpr std::string_view collection_path_parts =
    "/cdn-cgi/zaraz/ /_vercel/insights/ /_vercel/speed-insights/ /.well-known/shopify/monorail/ "
    "/com.snowplowanalytics.snowplow/ /b/ss/";
/// Plausible's and Umami's. A GET of these may well be the site's own data.
constexpr std::string_view collection_post_paths = "/api/event /api/send /api/collect /collect";

constexpr std::string_view globals =
    "ga gtag _gaq _gat dataLayer google_tag_manager googletag adsbygoogle fbq FB twq ttq pintrk "
    "snaptr rdt lintrk uetq UET clarity hj analytics mixpanel amplitude heap FS pendo posthog "
    "rudderanalytics plausible fathom umami goatcounter clicky _paq Matomo Piwik ym _hmt zaraz "
    "_satellite utag Munchkin COMSCORE newrelic LogRocket";

StringSet set_of(std::string_view words) {
    const auto pieces = split(words, " ");
    StringSet set;
    for (const std::string_view piece : pieces) {
        set.emplace(piece);
    }
    return set;
}

bool has_parameter(const Url& url, std::string_view name) {
    return std::ranges::any_of(split(url.query().value_or(""), "&"), [&](std::string_view pair) {
        return split_once(pair, '=').first == name;
    });
}

}  // namespace

bool is_tracking_service(const Url& url) {
    static const StringSet domains = set_of(service_domains);
    static const auto places = split(service_places, " ");
    std::string_view domain = url.host();
    if (domain.ends_with('.')) {
        domain.remove_suffix(1);
    }
    for (; !domain.empty(); domain = split_once(domain, '.').second) {
        const auto is_here = [&](std::string_view place) {
            return split_once(place, '/').first == domain &&
                   url.path().starts_with(place.substr(domain.size()));
        };
        if (domains.contains(domain) || std::ranges::any_of(places, is_here)) {
            return true;
        }
    }
    return false;
}

bool is_collection_request(std::string_view method, const Url& url) {
    static const auto endings = split(collection_path_endings, " ");
    static const auto parts = split(collection_path_parts, " ");
    static const StringSet post_paths = set_of(collection_post_paths);
    const std::string_view path = url.path();
    return std::ranges::any_of(endings, [&](auto ending) { return path.ends_with(ending); }) ||
           std::ranges::any_of(parts, [&](auto part) { return path.contains(part); }) ||
           (method == "POST" && post_paths.contains(path)) ||
           (path.ends_with("/collect") && has_parameter(url, "tid")) ||
           has_parameter(url, "sentry_key");
}

bool is_tracking_global(std::string_view name) {
    static const StringSet names = set_of(globals);
    return names.contains(name);
}

}  // namespace amble::render
