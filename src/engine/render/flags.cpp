#include "engine/render/flags.hpp"

#include <fmt/format.h>

#include <array>

namespace amble::render {
namespace {

constexpr std::array disabled_features = {
    // These would ask for another URL than the one given.
    "HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsFirstModeIncognito",
    // These use the network by themselves. The first two send multicast, which no proxy stops.
    "MediaRouter",
    "WebRtcHideLocalIpsWithMdns",
    "OptimizationHints",
    "Translate",
    "Prerender2",
    // A frame in another process would not report to its tab's DevTools session.
    "IsolateSandboxedIframes",
    // A page must be destroyed when the tab leaves it.
    "BackForwardCache",
    // The rest only cost time: together, a quarter of a page's rendering time.
    "RenderDocument",
    "ProactivelySwapBrowsingInstance",
    "PaintHolding",
    "SpareRendererForSitePerProcess",
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIReloadButton",
};

}  // namespace

std::vector<std::string> rendering_flags(std::string_view user_agent) {
    return {
        // Interception misses WebSocket, preconnect, speculation rules and WebRTC. So everything,
        // loopback included, goes to a proxy, and no name or address resolves, not even the
        // proxy's. No connection is ever tried.
        "--proxy-server=http://dead-end.invalid:1",
        "--proxy-bypass-list=<-loopback>",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--webrtc-ip-handling-policy=disable_non_proxied_udp",
        "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",  // The headless shell's name.
        "--disable-quic",
        // One process a tab, still sandboxed. Frames of other sites are never loaded, so there is
        // nothing for site isolation to keep apart.
        "--disable-site-isolation-trials",
        fmt::format("--disable-features={}", fmt::join(disabled_features, ",")),
        // A script that hoards memory crashes its tab, not the machine.
        "--js-flags=--max-old-space-size=1024",
        // Images and frames load at once, however far down they are.
        "--blink-settings=lazyLoadEnabled=false",
        "--deny-permission-prompts",
        "--hide-scrollbars",
        fmt::format("--user-agent={}", user_agent),
    };
}

}  // namespace amble::render
