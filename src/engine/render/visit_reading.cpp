// What a visit takes from a page once that has settled.

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include <algorithm>

#include "base/json_text.hpp"
#include "base/markup/base64.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "embedded/overflow_js.hpp"
#include "embedded/serialize_js.hpp"
#include "engine/render/visit.hpp"

namespace amble::render {
namespace {

std::string_view cut_at_character(std::string_view text, Bytes most) {
    if (size_of(text) <= most) {
        return text;
    }
    std::size_t end = most.count;
    while (end > 0 && is_utf8_continuation(text[end])) {
        --end;
    }
    return text.substr(0, end);
}

/// Takes out what serialize.js has added.
std::string without_marks(std::string_view marked) {
    static const RE2 mark(R"( data-amble-(?:hidden|shown|scope)="\d*")", RE2::Latin1);
    std::string html(marked);
    RE2::GlobalReplace(&html, mark, "");
    return html;
}

}  // namespace

void Visit::read(Ending ending) {
    stage_ = Stage::reading;
    rendering_.ending = ending;
    timer_.set(std::max(deadline(), context_.loop.now()) + grace());
    if (context_.options.measures_overflow && !is_inert_) {
        session_.call(
            "Runtime.evaluate", {{"expression", "window.__ambleHeedsDevice"}, {"silent", true}},
            [this](const DevTools::Answer& answer) {
                rendering_.heeds_device = flag_at(member(answer.result, "result"), "value");
            });
    }
    session_.call("Page.createIsolatedWorld",
                  {{"frameId", session_.main_frame}, {"worldName", own_world}},
                  [this](const DevTools::Answer& answer) {
                      world_ = number_at(answer.result, "executionContextId");
                      document_.load == Load::first ? read_html() : begin_measuring();
                  });
}

void Visit::read_html() {
    // A character can take six bytes in the message.
    const Bytes most =
        std::min(context_.options.max_html, Bytes{DevTools::longest_message.count / 7});
    const std::string arguments =
        fmt::format("{}, {}", most.count + 1, context_.options.marks_style);
    run(embedded::serialize_js, arguments, [this, most](const Json& page) {
        if (!page.contains("html")) {
            give_up(Ending::crashed);
            return;
        }
        std::string_view html = text_at(page, "html");
        std::string unmarked;
        if (context_.options.marks_style) {
            rendering_.marked_html = html;
            unmarked = without_marks(html);
            html = unmarked;
        }
        rendering_.html = cut_at_character(html, most);
        rendering_.truncated = size_of(html) > most || flag_at(page, "isCut");
        if (auto location = Url::parse(text_at(page, "location"))) {
            rendering_.location = std::move(*location);
        }
        begin_measuring();
    });
}

void Visit::begin_measuring() {
    // Before the page is disturbed by a change of size.
    stop_listening();
    stage_ = Stage::measuring;
    if (tracer_) {
        timer_.set(context_.loop.now() + time_allowed());
        tracer_->finish([this](std::optional<Timeline> timeline) {
            rendering_.timeline = std::move(timeline);
            ask_next_question();
        });
    } else if (context_.options.screenshots && document_.load == Load::first) {
        take_screenshot();
    } else {
        measure_overflow();
    }
}

void Visit::ask_next_question() {
    const std::vector<std::string>& questions = document_.experiment->questions;
    if (rendering_.answers.size() == questions.size()) {
        end_well();
        return;
    }
    timer_.set(context_.loop.now() + time_allowed());
    evaluate(questions[rendering_.answers.size()], [this](const Json& answer) {
        rendering_.answers.push_back(json_text(answer));
        ask_next_question();
    });
}

void Visit::end_well() {
    ended_well_ = true;
    give_up(rendering_.ending);
}

void Visit::take_screenshot() {
    emulate(session_, screen_for(context_.options, Load::first), Viewport::screenful);
    session_.call("Page.captureScreenshot", {{"format", "png"}, {"optimizeForSpeed", true}},
                  [this](const DevTools::Answer& answer) {
                      rendering_.screenshot =
                          decode_base64(text_at(answer.result, "data")).value_or("");
                      measure_overflow();
                  });
}

void Visit::measure_overflow() {
    if (!context_.options.measures_overflow) {
        end_well();
        return;
    }
    emulate(session_, phone_screen, Viewport::screenful);
    run(embedded::overflow_js, std::to_string(phone_screen.width), [this](const Json& overflow) {
        if (overflow.is_object()) {
            rendering_.overflow = {number_at(overflow, "content"), number_at(overflow, "viewport"),
                                   shortened(text_at(overflow, "element"), 100)};
        }
        end_well();
    });
}

/// Calls the function that `script` is, and passes on its value, or null.
void Visit::run(std::string_view script, std::string_view arguments,
                std::function<void(const Json&)> on_value) const {
    evaluate(fmt::format("({})({})", script, arguments), std::move(on_value));
}

void Visit::evaluate(std::string_view expression, std::function<void(const Json&)> on_value) const {
    session_.call("Runtime.evaluate",
                  {{"expression", expression},
                   {"contextId", world_},
                   {"returnByValue", true},
                   {"awaitPromise", true},
                   {"silent", true}},
                  [on_value = std::move(on_value)](const DevTools::Answer& answer) {
                      static const Json nothing;
                      const bool threw = answer.result.contains("exceptionDetails");
                      on_value(threw ? nothing : member(member(answer.result, "result"), "value"));
                  });
}

}  // namespace amble::render
