#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "engine/net/event_loop.hpp"

namespace amble::render {

using Json = nlohmann::json;

// Reading the browser's messages. A missing member or one of another type reads as empty, because
// the protocol changes between versions and a page has a say in much of it.

/// Null if `text` is no JSON. Half a surrogate pair, which JavaScript allows, becomes U+FFFD.
Json parse_message(std::string_view text);

const Json& member(const Json& object, const char* name);
std::string_view text_at(const Json& object, const char* name);
int number_at(const Json& object, const char* name);
bool flag_at(const Json& object, const char* name);

/// A client of the Chrome DevTools Protocol: JSON messages, each ended by a NUL, over a socket.
/// Callbacks come from the event loop, and must not destroy the client.
class DevTools {
public:
    /// A longer message from the browser is dropped.
    static constexpr Bytes longest_message = mebibytes(128);
    /// A browser that leaves this much input unread is treated as dead.
    static constexpr Bytes longest_backlog = mebibytes(1024);

    struct Event {
        /// Empty for an event of the browser itself.
        std::string_view session;
        std::string_view method;
        const Json& params;
    };

    /// `result` is null and `error` has the reason if the command failed.
    struct Answer {
        const Json& result;
        std::string_view error;
    };

    using OnEvent = std::function<void(const Event&)>;
    using OnAnswer = std::function<void(const Answer&)>;

    /// `socket` must outlive the client. After `on_close`, nothing more is sent or answered.
    DevTools(EventLoop& loop, int socket, OnEvent on_event, std::function<void()> on_close);
    DevTools(const DevTools&) = delete;
    DevTools& operator=(const DevTools&) = delete;
    ~DevTools();

    /// `params` is an object, or null for none. An empty `session` addresses the browser itself.
    void call(std::string_view session, std::string_view method, const Json& params,
              OnAnswer on_answer = {});
    /// Drops the callbacks that wait for answers from `session`.
    void forget(std::string_view session);

private:
    struct Call {
        std::string session;
        OnAnswer on_answer;
    };

    void watch();
    void write_some();
    void read_some();
    void take(std::string_view piece);
    void dispatch(std::string_view text);

    EventLoop& loop_;
    int socket_;
    OnEvent on_event_;
    std::function<void()> on_close_;

    int last_id_ = 0;
    std::map<int, Call> calls_;
    std::string outgoing_;
    std::size_t written_ = 0;
    std::string incoming_;
    bool dropping_ = false;
    bool closed_ = false;
};

}  // namespace amble::render
