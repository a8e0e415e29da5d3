#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "engine/net/event_loop.hpp"
#include "engine/net/transfer.hpp"

namespace amble {

/// The connections and open requests of one event loop. For that loop's thread.
class Connections {
public:
    /// `most_kept` is how many may lie idle.
    Connections(EventLoop& loop, TransferCommons& commons, std::size_t most_kept);
    ~Connections();

    void start(HttpRequest request, FetchListener& listener);
    /// As if `on_head` had said no. It does nothing if the request has ended.
    void drop_body(const FetchListener* listener);
    /// Ends every open request with `FetchError::Kind::stopped`.
    void stop_all();

private:
    class Pool;

    struct Open {
        std::unique_ptr<Transfer> transfer;
        Pool* pool;
    };

    Pool& pool_for(std::string_view host);
    void finish(Transfer& transfer, CURLcode result, bool stopped = false);
    void look_after_deadlines();
    void look_again_by(Time when);

    EventLoop& loop_;
    std::size_t most_kept_;
    TransferContext context_;
    Time next_look_ = Time::max();
    EventLoop::Timer deadline_timer_;
    std::vector<std::unique_ptr<Pool>> pools_;
    std::vector<std::unique_ptr<Transfer>> idle_;
    std::unordered_map<const FetchListener*, Open> open_;
};

}  // namespace amble
