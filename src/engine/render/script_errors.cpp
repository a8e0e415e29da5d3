#include "engine/render/script_errors.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <initializer_list>

#include "base/json_text.hpp"
#include "base/text.hpp"
#include "engine/render/trackers.hpp"

namespace amble::render {
namespace {

constexpr std::size_t longest_message = 500;
/// Bounds the work, since each error is compared with every request of the page.
constexpr std::size_t most_examined = 500;
/// What page_setup.js throws to get out of a loop of dialogs.
constexpr std::string_view our_own_exception = "amble dismissed too many dialogs";

bool mentions_any(std::string_view text, std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases, [&](auto phrase) { return text.contains(phrase); });
}

/// page_setup.js refuses every service worker, and pages report that in their own words.
bool tells_of_service_worker(const ScriptError& error) {
    return mentions_any(lowercase(error.message),
                        {"service worker", "serviceworker", "service-worker", "sw regist"});
}

/// The wording of Chromium, common libraries and their error handlers. `text` is in lower case.
bool tells_of_failed_load(std::string_view text) {
    // A bare event is what a handler gets from XMLHttpRequest, WebSocket and elements.
    const bool ends_in_event = text.ends_with(" event") || text.ends_with("progressevent");
    return ends_in_event || text == "event" ||
           mentions_any(text, {"fetch", "network", "xmlhttprequest", "xhr", "ajax", "socket",
                               "eventsource", "webtransport", "connect", "request failed",
                               "to load", "not load", "n't load", "loading", "load fail",
                               "loaderror", "preload", "abort", "[object event]"});
}

bool tells_of_missing_code(std::string_view text) {
    return mentions_any(text, {"is not defined", "is not a function", "is not a constructor",
                               "of undefined", "is undefined", "script error", "requires "});
}

/// Whether the error is typical of code that made the blocked request, or depended on it.
bool is_symptom_of(const RequestRecord& blocked, const ScriptError& error, std::string_view text) {
    switch (blocked.type) {
        case ResourceType::script:
            if (blocked.fate == RequestOutcome::tracking) {
                const bool names_tracker =
                    std::ranges::any_of(split(error.message, " .:'\"()"), is_tracking_global);
                return names_tracker || tells_of_failed_load(text);
            }
            return tells_of_missing_code(text) || tells_of_failed_load(text);
        case ResourceType::data:
        case ResourceType::stream:
        case ResourceType::stylesheet:
        case ResourceType::other:
            return tells_of_failed_load(text);
        case ResourceType::font:
            return mentions_any(text, {"font", "a network error occurred"});
        case ResourceType::image:
            return mentions_any(text, {"image cannot be decoded", "'broken' state", "load image"});
        case ResourceType::media:
            return mentions_any(text, {"no supported source", "media_err", "mediaerror"});
        case ResourceType::frame:
            return mentions_any(text, {"'postmessage'"});
        default:
            return false;
    }
}

/// A value as the console shows it, without an error's stack.
std::string describe(const Json& object) {
    const Json& value = member(object, "value");
    if (object.contains("value")) {
        return value.is_string() ? shortened(text_at(object, "value"), longest_message)
                                 : json_text(value);
    }
    const std::string_view description = text_at(object, "description");
    if (description.empty()) {
        return std::string(text_at(object, "type"));
    }
    return shortened(description.substr(0, description.find("\n    at ")), longest_message);
}

/// `place` is an exception, a console call or a log entry.
ScriptError located(ScriptError::Kind kind, std::string_view message, const Json& place) {
    const Json* where = &place;
    // The script that amble puts into each page has no URL.
    for (const Json& frame : member(member(place, "stackTrace"), "callFrames")) {
        if (!text_at(frame, "url").empty()) {
            where = &frame;
            break;
        }
    }
    const std::string_view source = text_at(*where, "url");
    const bool has_line = !source.empty() && where->contains("lineNumber");
    return {kind, shortened(collapse_spaces(message), longest_message),
            shortened(source, longest_message), has_line ? number_at(*where, "lineNumber") + 1 : 0};
}

ScriptError read_exception(const Json& details) {
    std::string message(text_at(details, "text"));
    const std::string thrown =
        details.contains("exception") ? describe(member(details, "exception")) : "";
    if (!message.contains(thrown)) {
        message += " " + thrown;
    }
    return located(ScriptError::Kind::exception, message, details);
}

ScriptError read_console_call(const Json& call) {
    std::string message;
    for (const Json& argument : member(call, "args")) {
        if (message.size() < longest_message) {
            message += describe(argument) + " ";
        }
    }
    return located(ScriptError::Kind::console, message, call);
}

}  // namespace

bool follows_from_blocking(const ScriptError& error, std::span<const RequestRecord> earlier) {
    const std::string text = lowercase(error.message);
    return std::ranges::any_of(earlier, [&](const RequestRecord& request) {
        if (!is_blocked(request.fate)) {
            return false;
        }
        const bool names_it =
            request.url.path().size() > 1 && error.message.contains(request.url.path());
        return names_it || is_symptom_of(request, error, text);
    });
}

void ErrorLog::handle(const DevTools::Event& event, std::span<const RequestRecord> requests) {
    const Json& params = event.params;
    if (event.method == "Runtime.exceptionThrown") {
        const Json& details = member(params, "exceptionDetails");
        add({read_exception(details), number_at(details, "exceptionId")}, requests);
    } else if (event.method == "Runtime.exceptionRevoked") {
        // A rejected promise found its handler after all.
        const int id = number_at(params, "exceptionId");
        std::erase_if(entries_, [id](const Entry& entry) { return entry.exception_id == id; });
    } else if (event.method == "Runtime.consoleAPICalled") {
        if (const auto type = text_at(params, "type"); type == "error" || type == "assert") {
            add({read_console_call(params)}, requests);
        }
    } else if (event.method == "Log.entryAdded") {
        // The browser's own complaints: CSP, CORS, a script of the wrong type. Failed loads have
        // the source "network", and are in the list of requests instead.
        const Json& entry = member(params, "entry");
        const std::string_view source = text_at(entry, "source");
        if (text_at(entry, "level") == "error" &&
            (source == "security" || source == "javascript")) {
            add({located(ScriptError::Kind::console, text_at(entry, "text"), entry)}, requests);
        }
    }
}

void ErrorLog::add(Entry entry, std::span<const RequestRecord> requests) {
    const bool is_repeat =
        std::ranges::find(entries_, entry.error, &Entry::error) != entries_.end();
    if (is_repeat || entries_.size() >= most_errors || ++examined_ > most_examined) {
        return;
    }
    if (!entry.error.message.contains(our_own_exception) && !tells_of_service_worker(entry.error) &&
        !follows_from_blocking(entry.error, requests)) {
        entries_.push_back(std::move(entry));
    }
}

std::vector<ScriptError> ErrorLog::errors() const {
    std::vector<ScriptError> errors(entries_.size());
    std::ranges::transform(entries_, errors.begin(), &Entry::error);
    return errors;
}

}  // namespace amble::render
