#include "engine/render/tab.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "embedded/page_setup_js.hpp"
#include "engine/render/messages.hpp"
#include "engine/render/session.hpp"

namespace amble::render {
namespace {

/// Includes the browser's own start, on a slow and busy machine.
constexpr Duration longest_opening = 60s;
/// A page can still hang after it has been read.
constexpr Duration longest_cleaning = 5s;
/// A tab's process grows with use.
constexpr int most_pages = 100;

}  // namespace

Tab::Tab(const Context& context, DevTools& devtools)
    : context_(context), session_{devtools}, watchdog_(context.loop, [this] { mark_broken(); }) {
    watchdog_.set(context_.loop.now() + longest_opening);
    step("Browser.getVersion", {}, [this](const Json& result) {
        browser_version_ = split_once(text_at(result, "product"), '/').second;
    });
    step("Target.createBrowserContext", {}, [this](const Json& result) {
        browser_context_ = text_at(result, "browserContextId");
        create_target();
    });
}

Tab::~Tab() {
    visit_.reset();
    session_.devtools.forget(session_.id);
    // This kills the tab's process, even in the middle of a script.
    session_.devtools.call({}, "Target.disposeBrowserContext",
                           {{"browserContextId", browser_context_}});
}

void Tab::step(std::string_view method, const Json& params, std::function<void(const Json&)> next) {
    session_.call(method, params, [this, next = std::move(next)](const DevTools::Answer& answer) {
        if (answer.error.empty()) {
            next(answer.result);
        } else {
            mark_broken();
        }
    });
}

void Tab::create_target() {
    session_.call("Browser.setDownloadBehavior",
                  {{"behavior", "deny"}, {"browserContextId", browser_context_}});
    // In a window of its own, since a tab behind another draws no frames.
    step("Target.createTarget",
         {{"url", "about:blank"},
          {"browserContextId", browser_context_},
          {"newWindow", true},
          {"width", 500},
          {"height", 200}},
         [this](const Json& result) {
             session_.main_frame = text_at(result, "targetId");
             attach();
         });
}

void Tab::attach() {
    step("Target.attachToTarget", {{"targetId", session_.main_frame}, {"flatten", true}},
         [this](const Json& result) {
             session_.id = text_at(result, "sessionId");
             prepare();
         });
}

void Tab::prepare() {
    for (const char* method :
         {"Inspector.enable", "Fetch.enable", "Page.enable", "Runtime.enable", "Log.enable"}) {
        step(method, {}, [](const Json&) {});
    }
    session_.call("Network.enable", {{"maxTotalBufferSize", 0}, {"maxResourceBufferSize", 0}});
    // So that every page requests all that it needs, and its list of requests is complete.
    session_.call("Network.setCacheDisabled", {{"cacheDisabled", true}});
    session_.call("Emulation.setFocusEmulationEnabled", {{"enabled", true}});
    session_.call("Runtime.addBinding", {{"name", "__ambleLeave"}});
    install_scripts(nullptr);
    enable_scripts();
}

void Tab::install_scripts(const Experiment* experiment) {
    for (const std::string& id : std::exchange(script_ids_, {})) {
        session_.call("Page.removeScriptToEvaluateOnNewDocument", {{"identifier", id}});
    }
    const auto install = [this](const Json& params) {
        step("Page.addScriptToEvaluateOnNewDocument", params, [this](const Json& result) {
            script_ids_.emplace_back(text_at(result, "identifier"));
        });
    };
    const Options& options = context_.options;
    const Json setup = {
        {"revealsLazyContent", !experiment && !options.scrolls},
        {"watchesDevice", !experiment && !options.mobile && options.measures_overflow},
    };
    install({{"source", fmt::format("window.__ambleSetup = {};\n{}", setup.dump(),
                                    embedded::page_setup_js)}});
    if (experiment) {
        install({{"source", experiment->observer}, {"worldName", own_world}});
    }
    experiment_ = experiment;
}

void Tab::dress_for(const Document& document) {
    const Screen screen = screen_for(context_.options, document.load);
    if (std::exchange(is_phone_, screen.is_phone) != screen.is_phone) {
        introduce(session_, screen, context_.options.user_agent, browser_version_);
    }
    emulate(session_, screen, viewport_for(context_.options, document.load));
    if (experiment_ != document.experiment) {
        install_scripts(document.experiment);
    }
    set_cookies(session_, document.cookies);
}

void Tab::handle(const DevTools::Event& event) {
    if (event.method == "Inspector.targetCrashed" || event.method == "Inspector.detached") {
        mark_broken();
    } else if (event.method == "Page.javascriptDialogOpening") {
        session_.call("Page.handleJavaScriptDialog",
                      {{"accept", text_at(event.params, "type") == "beforeunload"}});
    } else if (visit_) {
        visit_->handle(event);
    } else if (event.method == "Fetch.requestPaused") {
        session_.call("Fetch.failRequest", rejection(text_at(event.params, "requestId")));
    } else if (state_ == State::leaving && event.method == "Page.frameNavigated" &&
               text_at(member(event.params, "frame"), "id") == session_.main_frame) {
        clean();
    }
}

void Tab::show(const Document& document) {
    state_ = State::busy;
    origin_ = document.url.origin();
    ++pages_;
    dress_for(document);
    visit_.emplace(context_, session_, document);
}

std::optional<Rendering> Tab::take_rendering() {
    if (!visit_ || !visit_->is_over()) {
        return std::nullopt;
    }
    Rendering rendering = visit_->take_rendering();
    const bool is_reusable = visit_->ended_well() && !broken_ && pages_ < most_pages;
    visit_.reset();
    if (is_reusable) {
        leave_page();
    } else {
        enter(State::retired);
    }
    return rendering;
}

/// Scripts are disabled first, so that unload handlers cannot send or store anything.
void Tab::leave_page() {
    state_ = State::leaving;
    watchdog_.set(context_.loop.now() + longest_cleaning);
    step("Emulation.setScriptExecutionDisabled", {{"value", true}},
         [this](const Json&) { session_.call("Page.navigate", {{"url", "about:blank"}}); });
}

void Tab::clean() {
    state_ = State::cleaning;
    session_.call("Page.resetNavigationHistory", {});
    session_.call("Network.clearBrowserCookies", {});
    step("Storage.clearDataForOrigin",
         {{"origin", origin_},
          {"storageTypes", "local_storage,indexeddb,cache_storage,file_systems"}},
         [this](const Json&) { enable_scripts(); });
}

/// The last step of opening or cleaning. Commands run in order, so the others are done by then.
void Tab::enable_scripts() {
    step("Emulation.setScriptExecutionDisabled", {{"value", false}}, [this](const Json&) {
        if (!broken_) {
            enter(State::free);
        }
    });
}

void Tab::enter(State state) {
    state_ = state;
    watchdog_.clear();
    context_.wake();
}

void Tab::mark_broken() {
    broken_ = true;
    if (visit_) {
        visit_->give_up(Ending::crashed);
    } else {
        const bool was_open = state_ != State::opening && state_ != State::failed_to_open;
        enter(was_open ? State::retired : State::failed_to_open);
    }
}

}  // namespace amble::render
