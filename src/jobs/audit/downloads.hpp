#pragma once

#include <unordered_map>
#include <vector>

#include "engine/loop/engine.hpp"
#include "jobs/audit/resumption.hpp"

namespace amble::audit {

/// Fetches each URL once an audit, for the checks and the browser alike. A later order joins the
/// request that is under way, or is served from the archive, so no body stays in memory.
class Downloads {
public:
    Downloads(Engine& engine, Resumption& resumption) : engine_(engine), resumption_(resumption) {}

    /// Whether the order would be served without a further request.
    bool has(const Order& order) const;
    /// `Order::done` is called once, perhaps from within this call, unless the run ends first.
    void get(Order order);

    /// By host.
    const StringMap<TlsDetails>& handshakes() const { return handshakes_; }

private:
    class Fetch;

    using Key = DownloadKey;

    static Key key_for(const Order& order);
    const Receipt* receipt_for(const Order& order) const;
    void take_over_earlier_answer(const Order& order);
    std::optional<Download> recall(const Url& url, const Receipt& receipt);
    void send(Request request, std::vector<Order> orders, int earlier_tries);
    void deliver(std::vector<Order> orders, const Delivery& delivery);

    Engine& engine_;
    Resumption& resumption_;
    std::unordered_map<Key, Receipt> receipts_;
    /// The engine owns them.
    std::unordered_map<Key, Fetch*> under_way_;
    StringMap<TlsDetails> handshakes_;
};

}  // namespace amble::audit
