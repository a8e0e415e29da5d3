#include "support/browser/browser.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <map>
#include <optional>
#include <stdexcept>

#include "base/markup/base64.hpp"
#include "base/text.hpp"
#include "engine/render/browser_process.hpp"
#include "engine/render/devtools.hpp"
#include "engine/render/find_browser.hpp"
#include "support/files.hpp"

namespace amble::test {

using render::DevTools;
using render::Json;
using render::member;
using render::text_at;

namespace {

/// Generous, for a machine that is busy with other tests.
constexpr Duration patience = 90s;

std::string describe_exception(const Json& details) {
    return fmt::format("{} {}", text_at(details, "text"),
                       text_at(member(details, "exception"), "description"));
}

std::string file_url(const Path& file) {
    std::string url = "file://";
    for (const char c : absolute(file).string()) {
        const bool plain = is_alnum(c) || std::string_view("/.-_").contains(c);
        url += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return url;
}

/// An expression for the first element that matches, which throws if there is none.
std::string element(const std::string& selector) {
    return fmt::format(
        "(document.querySelector({0}) ?? (() => {{ throw Error('nothing matches ' + {0}); }})())",
        Json(selector).dump());
}

Json key_event(std::string_view key) {
    static const std::map<std::string_view, int> modifier_bits = {
        {"Alt+", 1}, {"Control+", 2}, {"Meta+", 4}, {"Shift+", 8}};
    static const std::map<std::string_view, int> key_codes = {
        {"Backspace", 8}, {"Tab", 9},         {"Enter", 13},     {"Escape", 27}, {" ", 32},
        {"PageUp", 33},   {"PageDown", 34},   {"End", 35},       {"Home", 36},   {"ArrowLeft", 37},
        {"ArrowUp", 38},  {"ArrowRight", 39}, {"ArrowDown", 40}, {"Delete", 46}};
    int modifiers = 0;
    while (modifier_bits.contains(key.substr(0, key.find('+') + 1))) {
        modifiers |= modifier_bits.at(key.substr(0, key.find('+') + 1));
        key = split_once(key, '+').second;
    }
    Json event = {{"key", key}, {"modifiers", modifiers}};
    if (key_codes.contains(key)) {
        event["windowsVirtualKeyCode"] = key_codes.at(key);
    } else if (key.size() == 1 && is_alnum(key[0])) {
        event["windowsVirtualKeyCode"] = is_alpha(key[0]) ? to_lower(key[0]) - 'a' + 'A' : key[0];
    }
    const bool is_shortcut = (modifiers & ~modifier_bits.at("Shift+")) != 0;
    if (!is_shortcut && (key.size() == 1 || key == "Enter")) {
        event["text"] = key == "Enter" ? "\r" : key;
    }
    return event;
}

}  // namespace

/// The browser and its one tab, with calls that block.
class Browser::Session {
public:
    Session() {
        const Json target = call("Target.createTarget", {{"url", "about:blank"}});
        const Json attached =
            call("Target.attachToTarget", {{"targetId", target.at("targetId")}, {"flatten", true}});
        id_ = text_at(attached, "sessionId");
        for (const char* method :
             {"Page.enable", "Runtime.enable", "Log.enable", "Network.enable"}) {
            call(method, {});
        }
        call("Page.setLifecycleEventsEnabled", {{"enabled", true}});
        call("Emulation.setFocusEmulationEnabled", {{"enabled", true}});
    }

    Json call(std::string_view method, const Json& params) {
        auto result = std::make_shared<std::optional<Json>>();
        devtools_.call(id_, method, params, [result](const DevTools::Answer& answer) {
            *result = answer.error.empty() ? answer.result : Json(answer.error);
        });
        run_until(method, [&] { return result->has_value(); });
        if ((*result)->is_string()) {
            throw std::runtime_error(fmt::format("{} failed: {}", method, (*result)->dump()));
        }
        return **result;
    }

    void navigate(const std::string& url) {
        const Json started = call("Page.navigate", {{"url", url}});
        if (const std::string_view error = text_at(started, "errorText"); !error.empty()) {
            throw std::runtime_error(fmt::format("cannot open {}: {}", url, error));
        }
        run_until(url, [&] { return last_loaded_ == text_at(started, "loaderId"); });
    }

    void run_until(std::string_view what, const std::function<bool()>& is_done) {
        const Time deadline = loop_.now() + patience;
        while (!is_done()) {
            if (closed_) {
                throw std::runtime_error("the browser stopped: " + process_.last_words());
            }
            if (loop_.now() > deadline) {
                throw std::runtime_error(fmt::format("waited in vain for {}", what));
            }
            loop_.run_once(loop_.now() + 20ms);
        }
    }

    void emulate(Media media, ColorScheme scheme) {
        const Json feature = {{"name", "prefers-color-scheme"},
                              {"value", scheme == ColorScheme::dark ? "dark" : "light"}};
        call("Emulation.setEmulatedMedia", {{"media", media == Media::print ? "print" : "screen"},
                                            {"features", Json::array({feature})}});
    }

    std::vector<std::string> errors;
    std::vector<std::string> requests;

private:
    void handle(const DevTools::Event& event) {
        const Json& params = event.params;
        if (event.method == "Page.lifecycleEvent" && text_at(params, "name") == "load" &&
            text_at(params, "frameId") == main_frame_) {
            last_loaded_ = text_at(params, "loaderId");
        } else if (event.method == "Page.frameNavigated" &&
                   !params.at("frame").contains("parentId")) {
            main_frame_ = text_at(params.at("frame"), "id");
        } else if (event.method == "Network.requestWillBeSent") {
            const std::string_view url = text_at(member(params, "request"), "url");
            if (!url.starts_with("data:")) {
                requests.emplace_back(url);
            }
        } else if (event.method == "Runtime.exceptionThrown") {
            errors.push_back(describe_exception(member(params, "exceptionDetails")));
        } else if (event.method == "Runtime.consoleAPICalled" &&
                   text_at(params, "type") == "error") {
            errors.push_back("console.error " + member(params, "args").dump());
        } else if (event.method == "Log.entryAdded") {
            const Json& entry = member(params, "entry");
            if (text_at(entry, "level") == "error") {
                errors.push_back(
                    fmt::format("{} {}", text_at(entry, "text"), text_at(entry, "url")));
            }
        } else if (event.method == "Page.javascriptDialogOpening") {
            errors.push_back(fmt::format("dialog: {}", text_at(params, "message")));
            devtools_.call(id_, "Page.handleJavaScriptDialog", {{"accept", false}});
        }
    }

    EventLoop loop_;
    render::BrowserProcess process_{or_throw(render::find_browser()), {"--hide-scrollbars"}};
    DevTools devtools_{loop_, process_.pipe(), [this](const auto& event) { handle(event); },
                       [this] { closed_ = true; }};
    std::string id_;
    std::string main_frame_;
    std::string last_loaded_;
    bool closed_ = false;
};

Browser::Browser() : session_(std::make_unique<Session>()) {
    set_viewport(1280, 800);
    session_->emulate(media_, scheme_);
}

Browser::~Browser() = default;

void Browser::open(const Path& file, std::string_view fragment) {
    open_url(file_url(file) + std::string(fragment));
}

void Browser::open_url(const std::string& url) {
    // Otherwise a URL that differs only in its fragment would not be loaded again.
    session_->navigate("about:blank");
    session_->errors.clear();
    session_->requests.clear();
    session_->navigate(url);
}

std::string Browser::evaluate(const std::string& expression) {
    const Json answer = session_->call(
        "Runtime.evaluate",
        {{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}});
    if (answer.contains("exceptionDetails")) {
        throw std::runtime_error(describe_exception(answer.at("exceptionDetails")));
    }
    const Json& result = answer.at("result");
    if (!result.contains("value")) {
        return result.value("unserializableValue", "undefined");
    }
    const Json& value = result.at("value");
    return value.is_string() ? value.get<std::string>() : value.dump();
}

void Browser::wait_until(const std::string& expression) {
    const std::string question = fmt::format("(async () => Boolean(await ({})))()", expression);
    session_->run_until(expression, [&] { return evaluate(question) == "true"; });
}

std::string Browser::text(const std::string& selector) {
    return evaluate(fmt::format("(e => e.innerText ?? e.textContent)({})", element(selector)));
}

void Browser::click(const std::string& selector) {
    constexpr std::string_view find_middle = R"((element => {
        element.scrollIntoView({block: 'center', inline: 'center', behavior: 'instant'});
        const box = element.getClientRects()[0];
        if (!box) throw Error('cannot click what is hidden: ' + element.cloneNode().outerHTML);
        return {x: box.x + box.width / 2, y: box.y + box.height / 2};
    }))";
    Json event = render::parse_message(evaluate(std::string(find_middle) + element(selector)));
    event["type"] = "mouseMoved";
    session_->call("Input.dispatchMouseEvent", event);
    event["button"] = "left";
    event["clickCount"] = 1;
    for (const char* type : {"mousePressed", "mouseReleased"}) {
        event["type"] = type;
        session_->call("Input.dispatchMouseEvent", event);
    }
}

void Browser::press(std::string_view key) {
    Json event = key_event(key);
    for (const char* type : {"keyDown", "keyUp"}) {
        event["type"] = type;
        session_->call("Input.dispatchKeyEvent", event);
    }
}

void Browser::type(const std::string& text) {
    session_->call("Input.insertText", {{"text", text}});
}

void Browser::set_viewport(int width, int height) {
    session_->call(
        "Emulation.setDeviceMetricsOverride",
        {{"width", width}, {"height", height}, {"deviceScaleFactor", 1}, {"mobile", false}});
}

void Browser::set_color_scheme(ColorScheme scheme) {
    scheme_ = scheme;
    session_->emulate(media_, scheme_);
}

void Browser::set_media(Media media) {
    media_ = media;
    session_->emulate(media_, scheme_);
}

std::vector<std::string> Browser::errors() {
    // The answer comes after every event that the page has raised so far.
    evaluate("0");
    return session_->errors;
}

std::vector<std::string> Browser::requests() {
    evaluate("0");
    return session_->requests;
}

std::vector<std::string> Browser::accessibility_faults() {
    const Path axe = in_checkout("src/jobs/audit/lab/axe/node_modules/axe-core/axe.min.js");
    evaluate(or_throw(read_file(axe)) + "; true");
    return nlohmann::json::parse(evaluate(
        "axe.run({preload: false}).then(found => found.violations.map("
        "rule => `${rule.id}: ${rule.nodes[0].target}: ${rule.nodes[0].failureSummary}`))"));
}

void Browser::save_screenshot(const Path& file) {
    const Json shot = session_->call("Page.captureScreenshot", {{"format", "png"}});
    replace_file(file, decode_base64(text_at(shot, "data")).value_or(""));
}

}  // namespace amble::test
