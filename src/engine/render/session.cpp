#include "engine/render/session.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace amble::render {

void emulate(const Session& session, Screen screen, Viewport viewport) {
    constexpr int tall_height = 10'000;
    session.call("Emulation.setDeviceMetricsOverride",
                 {{"width", screen.width},
                  {"height", viewport == Viewport::tall ? tall_height : screen.height},
                  {"screenWidth", screen.width},
                  {"screenHeight", screen.height},
                  {"deviceScaleFactor", screen.pixel_ratio},
                  {"mobile", screen.is_phone},
                  {"dontSetVisibleSize", viewport != Viewport::painted}});
}

void introduce(const Session& session, Screen screen, std::string_view user_agent,
               std::string_view version) {
    session.call("Emulation.setTouchEmulationEnabled",
                 {{"enabled", screen.is_phone}, {"maxTouchPoints", 5}});
    if (!screen.is_phone) {
        session.call("Emulation.setUserAgentOverride", {{"userAgent", ""}});
        return;
    }
    const std::string_view major = split_once(version, '.').first;
    // Chrome on Android says "Android 10; K" on every phone.
    const std::string words = fmt::format(
        "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
        "Chrome/{}.0.0.0 Mobile Safari/537.36 {}",
        major, user_agent);
    const Json hints = {
        {"brands", Json::array({{{"brand", "Chromium"}, {"version", major}}})},
        {"platform", "Android"},
        {"platformVersion", "10"},
        {"architecture", ""},
        {"model", "K"},
        {"mobile", true},
    };
    session.call(
        "Emulation.setUserAgentOverride",
        {{"userAgent", words}, {"platform", "Linux armv81"}, {"userAgentMetadata", hints}});
}

/// One at a time, since the browser refuses a whole list for one cookie that it dislikes.
void set_cookies(const Session& session, const Cookies& cookies) {
    for (const Cookie& cookie : cookies) {
        Json params = {
            {"name", cookie.name},
            {"value", cookie.value},
            {"url", fmt::format("{}://{}/", cookie.is_secure ? "https" : "http", cookie.domain)},
            {"path", cookie.path},
            {"secure", cookie.is_secure},
            {"httpOnly", cookie.is_http_only},
        };
        if (cookie.covers_subdomains) {
            params["domain"] = "." + cookie.domain;
        }
        session.call("Network.setCookie", params);
    }
}

}  // namespace amble::render
