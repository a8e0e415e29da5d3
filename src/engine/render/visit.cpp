#include "engine/render/visit.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "embedded/scroll_js.hpp"
#include "engine/render/messages.hpp"
#include "engine/render/session.hpp"

namespace amble::render {
namespace {

constexpr Duration tick_interval = 40ms;
/// page_setup.js has the same period for the DOM and timers.
constexpr Duration quiet_period = 100ms;
constexpr Duration longest_wait_for_quiet = 3s;
constexpr Duration time_for_a_scroll = 5s;

}  // namespace

Visit::Visit(const Context& context, const Session& session, const Document& document)
    : context_(context),
      session_(session),
      document_(document),
      is_inert_(is_inert(document)),
      rendering_{.location = document.url},
      traffic_(std::make_shared<Traffic>(context, session, document)),
      timer_(context.loop, [this] { tick(); }),
      started_(context.loop.now()),
      held_before_(context.options.time_held()) {
    timer_.set(started_ + tick_interval);
    if (document.experiment) {
        tracer_.emplace(session, [this] { navigate(); });
    } else {
        navigate();
    }
}

void Visit::navigate() {
    session_.call("Page.navigate", {{"url", document_.url.href()}},
                  [this](const DevTools::Answer& answer) {
                      if (!answer.error.empty() || answer.result.contains("errorText")) {
                          give_up(Ending::crashed);
                      }
                  });
}

Visit::~Visit() {
    session_.devtools.forget(session_.id);
}

void Visit::handle(const DevTools::Event& event) {
    const Json& params = event.params;
    if (tracer_ && stage_ != Stage::over) {
        tracer_->handle(event);
    }
    if (event.method == "Fetch.requestPaused") {
        intercept(params);
    } else if (event.method == "Page.frameNavigated") {
        note_commit(member(params, "frame"));
    } else if (stage_ != Stage::loading && stage_ != Stage::reading) {
        return;
    } else if (event.method == "Page.frameRequestedNavigation" &&
               text_at(params, "frameId") == session_.main_frame) {
        if (text_at(params, "disposition") == "currentTab") {
            note_navigation(text_at(params, "url"), text_at(params, "reason"));
        }
    } else if (event.method == "Page.loadEventFired") {
        probe();
    } else if (event.method == "Runtime.bindingCalled") {
        note_navigation(text_at(params, "payload"), "scriptInitiated");
    } else {
        traffic_->observe(event);
        errors_.handle(event, traffic_->records());
    }
}

void Visit::intercept(const Json& paused) {
    const std::string_view id = text_at(paused, "requestId");
    const bool is_navigation = text_at(paused, "resourceType") == "Document" &&
                               text_at(paused, "frameId") == session_.main_frame;
    if (is_navigation && stage_ == Stage::requesting) {
        session_.call("Fetch.fulfillRequest", fulfilment(id, document_));
        stage_ = Stage::committing;
    } else if (is_navigation || stage_ == Stage::requesting || !traffic_) {
        session_.call("Fetch.failRequest", rejection(id));
    } else {
        traffic_->intercept(paused);
    }
}

void Visit::note_commit(const Json& frame) {
    if (text_at(frame, "id") != session_.main_frame) {
        return;
    }
    if (stage_ == Stage::committing && text_at(frame, "url").starts_with("http")) {
        stage_ = Stage::loading;
        if (traffic_->link()) {
            await_first_frame();
        }
    } else if (stage_ == Stage::loading || stage_ == Stage::reading) {
        // The page navigated to a URL that needs no request, so the document is lost.
        give_up(Ending::crashed);
    }
}

void Visit::await_first_frame() {
    constexpr std::string_view frame =
        "new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))";
    session_.call("Runtime.evaluate",
                  {{"expression", frame}, {"awaitPromise", true}, {"silent", true}},
                  [this](const DevTools::Answer&) {
                      if (traffic_) {
                          traffic_->link()->first_frame_was_drawn();
                      }
                  });
}

void Visit::note_navigation(std::string_view target, std::string_view reason) {
    auto url = Url::parse(target);
    if (!url || *url == document_.url || rendering_.navigation) {
        return;
    }
    rendering_.navigation = {std::move(*url), Navigation::Cause::script};
    if (reason.ends_with("Refresh")) {
        rendering_.navigation->cause = Navigation::Cause::refresh;
    } else if (reason.starts_with("formSubmission")) {
        rendering_.navigation->cause = Navigation::Cause::form;
    }
}

void Visit::tick() {
    const Time now = context_.loop.now();
    if (stage_ < Stage::reading && now < deadline()) {
        timer_.set(now + tick_interval);
        probe();
    } else if (stage_ == Stage::loading && now - probed_.value_or(now) < grace()) {
        read(Ending::timed_out);
    } else {
        give_up(Ending::hung);
    }
}

/// Asks the page for its state. The answer comes after all of its earlier events, even under load.
void Visit::probe() {
    if (stage_ != Stage::loading || probed_ || traffic_->is_awaited()) {
        return;
    }
    probed_ = context_.loop.now();
    // Where the page may run no scripts, ours is missing too.
    constexpr std::string_view question =
        "window.__ambleState?.() ?? (document.readyState === 'complete' ? 'quiet' : 'loading')";
    session_.call("Runtime.evaluate", {{"expression", question}, {"silent", true}},
                  [this](const DevTools::Answer& answer) {
                      probed_.reset();
                      consider(text_at(member(answer.result, "result"), "value"));
                  });
}

void Visit::consider(std::string_view page_state) {
    if (stage_ != Stage::loading || page_state == "loading" || traffic_->is_awaited()) {
        return;
    }
    const Time now = context_.loop.now();
    loaded_ = loaded_.value_or(now);
    const bool is_quiet = page_state == "quiet" && traffic_->is_quiet_since(now - quiet_period);
    // A page without scripts still has frames to draw.
    if ((is_inert_ && !tracer_) || is_quiet ||
        now > std::max(*loaded_, traffic_->last_awaited()) + longest_wait_for_quiet) {
        context_.options.scrolls && !is_inert_ && document_.load == Load::first
            ? scroll()
            : read(Ending::settled);
    }
}

/// If the page moves, it may load more, and must settle again.
void Visit::scroll() {
    probed_ = context_.loop.now();
    session_.call("Runtime.evaluate",
                  {{"expression", fmt::format("({})()", embedded::scroll_js)},
                   {"awaitPromise", true},
                   {"silent", true}},
                  [this](const DevTools::Answer& answer) {
                      probed_.reset();
                      loaded_.reset();
                      const bool has_moved = flag_at(member(answer.result, "result"), "value");
                      rendering_.is_endless = has_moved && ++scrolls_ > most_scrolls;
                      if (stage_ == Stage::loading && (!has_moved || rendering_.is_endless)) {
                          read(Ending::settled);
                      }
                  });
}

void Visit::give_up(Ending ending) {
    if (stage_ < Stage::measuring) {
        rendering_.ending = ending;
        stop_listening();
    }
    stage_ = Stage::over;
    timer_.clear();
    session_.devtools.forget(session_.id);
    context_.wake();
}

void Visit::stop_listening() {
    rendering_.requests.assign(traffic_->records().begin(), traffic_->records().end());
    rendering_.errors = errors_.errors();
    traffic_.reset();
}

/// `--timeout none` is a huge duration, and must not overflow.
Duration Visit::time_allowed() const {
    return std::min<Duration>(context_.options.timeout, 24h);
}

Time Visit::deadline() const {
    const Options& options = context_.options;
    return started_ + time_allowed() + (time_for_a_scroll * scrolls_) +
           std::min(traffic_->time_at_gate(), options.max_gate_wait) +
           (options.time_held() - held_before_);
}

/// How long a busy page may take to answer after its deadline, before it counts as hung.
Duration Visit::grace() const {
    return std::clamp<Duration>(context_.options.timeout / 4, 3s, 30s);
}

}  // namespace amble::render
