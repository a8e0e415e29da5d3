#include "engine/render/devtools.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/json_text.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble::render {
namespace {

enum class Surrogate { none, high, low };

constexpr std::size_t escape_size = 6;

Surrogate surrogate_at(std::string_view text, std::size_t at) {
    const std::string_view escape = text.substr(std::min(at, text.size()), escape_size);
    if (escape.size() < escape_size || !starts_with_ignoring_case(escape, "\\ud") ||
        hex_value(escape[3]) < 8) {
        return Surrogate::none;
    }
    return hex_value(escape[3]) < 0xc ? Surrogate::high : Surrogate::low;
}

std::string without_lone_surrogates(std::string text) {
    for (std::size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
        const Surrogate first = surrogate_at(text, at);
        if (first == Surrogate::high && surrogate_at(text, at + escape_size) == Surrogate::low) {
            at += escape_size;
        } else if (first != Surrogate::none) {
            text.replace(at, escape_size, "\\ufffd");
        }
    }
    return text;
}

}  // namespace

Json parse_message(std::string_view text) {
    Json message = Json::parse(text, nullptr, false);
    if (message.is_discarded()) {
        const std::string mended = without_lone_surrogates(to_valid_utf8(text));
        message = Json::parse(std::string_view(mended), nullptr, false);
    }
    return message.is_discarded() ? Json() : std::move(message);
}

const Json& member(const Json& object, const char* name) {
    static const Json missing;
    const auto found = object.find(name);
    return found != object.end() ? *found : missing;
}

std::string_view text_at(const Json& object, const char* name) {
    const auto* text = member(object, name).get_ptr<const std::string*>();
    return text != nullptr ? *text : std::string_view();
}

int number_at(const Json& object, const char* name) {
    constexpr double limit = 2e9;
    const Json& number = member(object, name);
    return number.is_number() ? static_cast<int>(std::clamp(number.get<double>(), -limit, limit))
                              : 0;
}

bool flag_at(const Json& object, const char* name) {
    const Json& flag = member(object, name);
    return flag.is_boolean() && flag.get<bool>();
}

DevTools::DevTools(EventLoop& loop, int socket, OnEvent on_event, std::function<void()> on_close)
    : loop_(loop), socket_(socket), on_event_(std::move(on_event)), on_close_(std::move(on_close)) {
    watch();
}

DevTools::~DevTools() {
    loop_.forget(socket_);
}

void DevTools::call(std::string_view session, std::string_view method, const Json& params,
                    OnAnswer on_answer) {
    if (closed_) {
        return;
    }
    if (size_of(outgoing_) > longest_backlog) {
        // The next read then sees end of file, and reports it from the event loop.
        ::shutdown(socket_, SHUT_RDWR);
        return;
    }
    const int id = ++last_id_;
    if (on_answer) {
        calls_.emplace(id, Call{std::string(session), std::move(on_answer)});
    }
    const bool was_idle = outgoing_.empty();
    outgoing_ += fmt::format(R"({{"id":{},"method":"{}")", id, method);
    if (!session.empty()) {
        outgoing_ += fmt::format(R"(,"sessionId":"{}")", session);
    }
    if (params.is_object()) {
        outgoing_ += R"(,"params":)";
        outgoing_ += json_text(params);
    }
    outgoing_ += '}';
    outgoing_ += '\0';
    // The commands of one loop iteration go in one write, which wakes the browser once.
    if (was_idle) {
        watch();
    }
}

void DevTools::forget(std::string_view session) {
    std::erase_if(calls_, [&](const auto& call) { return call.second.session == session; });
}

void DevTools::watch() {
    const Readiness wanted{.readable = true, .writable = !outgoing_.empty()};
    loop_.watch(socket_, wanted, [this](int, Readiness ready) {
        if (ready.writable) {
            write_some();
        }
        if (ready.readable) {
            read_some();
        }
    });
}

void DevTools::write_some() {
    const std::string_view rest = std::string_view(outgoing_).substr(written_);
    const ssize_t sent = ::send(socket_, rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0) {
        written_ += static_cast<std::size_t>(sent);
    } else if (errno != EAGAIN && errno != EINTR) {
        written_ = outgoing_.size();
    }
    if (written_ * 2 >= outgoing_.size()) {
        outgoing_ = outgoing_.substr(std::exchange(written_, 0));
    }
    if (outgoing_.empty()) {
        watch();
    }
}

/// One read per loop iteration, so that a page that floods the pipe cannot starve other work.
void DevTools::read_some() {
    std::array<char, 65536> buffer;
    const ssize_t got = ::recv(socket_, buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (got < 0 && (errno == EAGAIN || errno == EINTR)) {
        return;
    }
    if (got <= 0) {
        closed_ = true;
        calls_.clear();
        loop_.forget(socket_);
        on_close_();
        return;
    }
    std::string_view rest(buffer.data(), static_cast<std::size_t>(got));
    for (auto end = rest.find('\0'); end != std::string_view::npos; end = rest.find('\0')) {
        take(rest.substr(0, end));
        rest.remove_prefix(end + 1);
        dropping_ = false;
        dispatch(std::exchange(incoming_, {}));
    }
    take(rest);
}

void DevTools::take(std::string_view piece) {
    dropping_ = dropping_ || size_of(incoming_) + size_of(piece) > longest_message;
    if (dropping_) {
        incoming_.clear();
    } else {
        incoming_ += piece;
    }
}

void DevTools::dispatch(std::string_view text) {
    const Json message = parse_message(text);
    if (const std::string_view method = text_at(message, "method"); !method.empty()) {
        on_event_({text_at(message, "sessionId"), method, member(message, "params")});
    } else if (const auto call = calls_.extract(number_at(message, "id"))) {
        call.mapped().on_answer(
            {member(message, "result"), text_at(member(message, "error"), "message")});
    }
}

}  // namespace amble::render
