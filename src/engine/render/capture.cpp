#include "engine/render/capture.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/markup/base64.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "embedded/overflow_js.hpp"
#include "embedded/serialize_js.hpp"
#include "engine/render/screen.hpp"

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

}  // namespace

Capture::Capture(const Session& session, const Options& options, Rendering& rendering,
                 std::function<void()> on_html, std::function<void()> on_end)
    : session_(session),
      options_(options),
      rendering_(rendering),
      on_html_(std::move(on_html)),
      on_end_(std::move(on_end)) {
    session_.call("Page.createIsolatedWorld", {{"frameId", session_.main_frame}},
                  [this](const DevTools::Answer& answer) {
                      world_ = number_at(answer.result, "executionContextId");
                      read_html();
                  });
}

void Capture::read_html() {
    // A character can take six bytes in the message.
    const Bytes most = std::min(options_.max_html, Bytes{DevTools::longest_message.count / 7});
    run(embedded::serialize_js, most.count + 1, [this, most](const Json& page) {
        if (!page.contains("html")) {
            on_end_();
            return;
        }
        const std::string_view html = text_at(page, "html");
        rendering_.html = cut_at_character(html, most);
        rendering_.truncated = size_of(html) > most;
        if (auto location = Url::parse(text_at(page, "location"))) {
            rendering_.location = std::move(*location);
        }
        on_html_();
        if (options_.screenshots) {
            take_screenshot();
        } else {
            measure_overflow();
        }
    });
}

void Capture::take_screenshot() {
    emulate(session_, screen_for(options_), Viewport::screenful);
    session_.call("Page.captureScreenshot", {{"format", "png"}, {"optimizeForSpeed", true}},
                  [this](const DevTools::Answer& answer) {
                      rendering_.screenshot =
                          decode_base64(text_at(answer.result, "data")).value_or("");
                      measure_overflow();
                  });
}

void Capture::measure_overflow() {
    emulate(session_, phone_screen, Viewport::screenful);
    run(embedded::overflow_js, phone_screen.width, [this](const Json& overflow) {
        if (overflow.is_object()) {
            rendering_.overflow = {number_at(overflow, "content"), number_at(overflow, "viewport"),
                                   shortened(text_at(overflow, "element"), 100)};
        }
        on_end_();
    });
}

void Capture::run(std::string_view script, std::uint64_t argument,
                  std::function<void(const Json&)> on_value) const {
    session_.call("Runtime.evaluate",
                  {{"expression", fmt::format("({})({})", script, argument)},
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
