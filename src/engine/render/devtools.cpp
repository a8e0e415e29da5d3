#include "engine/render/devtools.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "base/json_text.hpp"

namespace amble::render {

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
