#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "audit/download.hpp"
#include "engine/engine.hpp"

namespace amble::audit {

/// Fetches each URL once an audit, for the checks and the browser alike. A later order joins the
/// request that is under way, or is served from the archive, so no body stays in memory.
class Downloads {
public:
    explicit Downloads(Engine& engine) : engine_(engine) {}

    /// Whether the order would be served without a further request.
    bool has(const Order& order) const;
    /// `Order::done` is called once, perhaps from within this call, unless the run ends first.
    void get(Order order);

    /// By host.
    const StringMap<TlsDetails>& handshakes() const { return handshakes_; }

private:
    class Fetch;

    /// Stands for a URL and a variant.
    using Key = Id<struct DownloadKeyTag, std::uint64_t>;

    /// A download without its head and body.
    struct Receipt {
        std::optional<ArchivePlace> place;
        std::unique_ptr<FetchError> error;
        Bytes wire_size;
        std::optional<Duration> first_byte;
        Time fetched_at;
        bool head_only = false;
        bool truncated = false;
        bool is_bot_check = false;
        bool is_no_store = false;
        Need fetched_for = Need::whole;
    };

    static Key key_for(const Order& order);
    const Receipt* receipt_for(const Order& order) const;
    std::optional<Download> recall(const Url& url, const Receipt& receipt);
    void send(Request request, std::vector<Order> orders, int earlier_tries);
    void deliver(std::vector<Order> orders, const Delivery& delivery);

    Engine& engine_;
    std::unordered_map<Key, Receipt> receipts_;
    /// The engine owns them.
    std::unordered_map<Key, Fetch*> under_way_;
    StringMap<TlsDetails> handshakes_;
};

}  // namespace amble::audit
