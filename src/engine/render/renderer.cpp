#include "engine/render/renderer.hpp"

#include <fmt/core.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <deque>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/render/browser_process.hpp"
#include "engine/render/messages.hpp"
#include "engine/render/tab.hpp"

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

/// The command-line flags of a browser that renders other people's pages.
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

struct Job {
    Document document;
    Renderer::Done done;
    /// Nobody knows which page brought a browser down, so each gets a second try.
    bool saw_browser_die = false;
};

struct Slot {
    Slot(const Context& context, DevTools& devtools) : tab(context, devtools) {}

    std::optional<Job> job;
    Tab tab;
};

/// A running browser and its tabs.
struct Browser {
    explicit Browser(const Context& context)
        : process(context.options.browser, rendering_flags(context.options.user_agent)),
          devtools(
              context.loop, process.pipe(), [this](const auto& event) { handle(event); },
              [this, &context] {
                  closed = true;
                  context.wake();
              }) {
        devtools.call({}, "Fetch.enable", {});
    }

    void handle(const DevTools::Event& event) {
        if (event.session.empty()) {
            // A request from no tab of ours: a popup, a shared worker or the browser itself.
            if (event.method == "Fetch.requestPaused") {
                devtools.call({}, "Fetch.failRequest",
                              rejection(text_at(event.params, "requestId")));
            }
            return;
        }
        for (Slot& slot : slots) {
            if (slot.tab.session_id() == event.session) {
                slot.tab.handle(event);
            }
        }
    }

    std::size_t count(Tab::State state) const {
        return static_cast<std::size_t>(std::ranges::count_if(
            slots, [state](const Slot& slot) { return slot.tab.state() == state; }));
    }

    bool is_broken() const { return closed || count(Tab::State::failed_to_open) > 0; }

    BrowserProcess process;
    DevTools devtools;
    std::list<Slot> slots;
    bool closed = false;
    bool has_shown_a_page = false;
};

Error failure_to_start(const Path& program, const std::string& last_words) {
    const bool lacks_sandbox = last_words.contains("sandbox");
    return cannot_do(fmt::format("{} did not start{}{}", program.string(),
                                 last_words.empty() ? "" : ": ", last_words),
                     lacks_sandbox ? "install its sandbox (`sudo apt install chromium-sandbox`), "
                                     "or do without: an audit takes --no-render"
                                   : "check that it is a working Chromium, name another with "
                                     "--browser, or do without: an audit takes --no-render")
        .error();
}

}  // namespace

class Renderer::Pool {
public:
    Pool(EventLoop& loop, Options options, Fetch fetch)
        : context_{loop, std::move(options), std::move(fetch), [this] { timer_.set(Time()); }},
          timer_(loop, [this] { advance(); }) {}

    void add(Job job) {
        queue_.push_back(std::move(job));
        ++pending_;
        context_.wake();
    }

    std::size_t pending() const { return pending_; }

private:
    void advance() {
        if (browser_) {
            collect();
            if (browser_->is_broken()) {
                discard_browser();
            }
        }
        if (!browser_ && !queue_.empty()) {
            start_browser();
        }
        if (browser_) {
            fill_tabs();
        }
    }

    void finish(const Job& job, Result<Rendering> outcome) {
        --pending_;
        job.done(std::move(outcome));
    }

    void collect() {
        for (Slot& slot : browser_->slots) {
            if (auto rendering = slot.tab.take_rendering()) {
                finish(*std::exchange(slot.job, std::nullopt), std::move(*rendering));
            }
        }
        browser_->slots.remove_if(
            [](const Slot& slot) { return slot.tab.state() == Tab::State::retired; });
    }

    void fill_tabs() {
        for (Slot& slot : browser_->slots) {
            if (slot.tab.state() == Tab::State::free && !queue_.empty()) {
                slot.job = std::move(queue_.front());
                queue_.pop_front();
                slot.tab.show(slot.job->document);
                browser_->has_shown_a_page = true;
            }
        }
        // A tab that is being cleaned will be free sooner than a new one.
        while (browser_->slots.size() < std::max<std::size_t>(context_.options.tabs, 1) &&
               browser_->slots.size() - browser_->count(Tab::State::busy) < queue_.size()) {
            browser_->slots.emplace_back(context_, browser_->devtools);
        }
    }

    void start_browser() {
        try {
            browser_.emplace(context_);
        } catch (const Failure& failure) {
            fail_queue(failure.error());
        }
    }

    void discard_browser() {
        std::vector<Job> interrupted;
        for (Slot& slot : browser_->slots) {
            if (slot.job) {
                interrupted.push_back(std::move(*slot.job));
            }
        }
        const bool never_worked = !browser_->has_shown_a_page;
        const std::string last_words = browser_->process.last_words();
        browser_.reset();

        if (never_worked) {
            fail_queue(failure_to_start(context_.options.browser, last_words));
        }
        for (Job& job : interrupted) {
            if (std::exchange(job.saw_browser_die, true)) {
                finish(job, Rendering{.ending = Ending::crashed, .location = job.document.url});
            } else {
                queue_.push_front(std::move(job));
            }
        }
    }

    void fail_queue(const Error& error) {
        for (const Job& job : std::exchange(queue_, {})) {
            finish(job, std::unexpected(error));
        }
    }

    Context context_;
    EventLoop::Timer timer_;
    std::deque<Job> queue_;
    std::size_t pending_ = 0;
    std::optional<Browser> browser_;
};

Renderer::Renderer(EventLoop& loop, Options options, Fetch fetch)
    : pool_(std::make_unique<Pool>(loop, std::move(options), std::move(fetch))) {}

Renderer::~Renderer() = default;

void Renderer::render(Document document, Done done) {
    pool_->add({std::move(document), std::move(done)});
}

std::size_t Renderer::pending() const {
    return pool_->pending();
}

}  // namespace amble::render
