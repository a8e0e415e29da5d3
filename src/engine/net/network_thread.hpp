#pragma once

#include <atomic>
#include <memory>
#include <thread>
#include <unordered_map>

#include "engine/net/connections.hpp"
#include "engine/net/mailbox.hpp"

namespace amble {

/// `Connections` on a thread of their own. It is used from the `home` loop, and listeners hear of
/// heads and replies there. Only `may_send` is asked on the thread, just before each write.
class NetworkThread {
public:
    NetworkThread(EventLoop& home, TransferCommons& commons, std::size_t most_kept);
    ~NetworkThread();

    /// Whether to hold requests back, so that none times out while it waits for the processor. The
    /// home loop is woken when that ends.
    bool is_behind() const { return unstarted_ >= most_unstarted; }
    void start(HttpRequest request, FetchListener& listener);
    /// Returns when every listener has had its reply.
    void stop_all();

private:
    class Relay;

    static constexpr int most_unstarted = 32;

    void serve();

    Mailbox to_home_;
    std::unordered_map<const Relay*, std::unique_ptr<Relay>> relays_;
    std::atomic<int> unstarted_ = 0;

    // The thread's own.
    EventLoop loop_;
    Mailbox to_thread_;
    Connections connections_;
    bool is_closing_ = false;
    std::jthread thread_;
};

}  // namespace amble
