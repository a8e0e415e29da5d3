#pragma once

#include <unordered_map>
#include <unordered_set>

#include "cluster/schema/batch.hpp"
#include "cluster/worker/lease.hpp"
#include "cluster/worker/messages.hpp"
#include "engine/loop/sites.hpp"

namespace amble::cluster {

/// The permits that a worker has. It keeps each until another worker asks for it, and then yields
/// once its open requests have ended. One that it has waited for gets used first, so two workers
/// that need the same site take turns, and neither starves.
class PaceLeases {
public:
    PaceLeases(Gate& gate, Sites& sites, SyncRequest& wanted)
        : gate_(gate), sites_(sites), wanted_(wanted) {}

    bool may_send_to(SiteId site);
    bool may_use(AddressKey address);
    void note_sent(SiteId site, AddressKey address);

    void take(const PermitGrant& grant, const ClockSkew& skew, Time now);
    /// Does nothing if the worker does not have it.
    void recall(PermitKey key);
    /// Closes the recalled ones to new requests. True if one is idle, and can go with the next
    /// batch.
    bool wind_down(Time now);

    /// Adds the permits that it yields, and the news about the pace of the `touched` sites, which
    /// must hold after a crash too. With `is_last`, it yields all.
    void pack(Batch& batch, const std::unordered_set<SiteId>& touched, const ClockSkew& skew,
              bool is_last);

private:
    enum class State { asked, held, closing };
    struct Permit {
        State state = State::asked;
        bool was_used = false;
        /// Nothing for an address.
        std::optional<SiteId> site;
        AddressKey address;
        Time granted_at;
        /// A hash of the pace that the database has, without the last request's end.
        std::uint64_t saved = 0;
    };

    PermitKey key_of(SiteId site) const;
    bool has(PermitKey key, const Permit& if_new);
    Gate::Use use_of(const Permit& permit) const;
    PaceHandover pace_of(const Permit& permit) const;
    void add_row(Batch& batch, PermitKey key, Permit& permit, bool yields, const ClockSkew& skew);

    Gate& gate_;
    Sites& sites_;
    SyncRequest& wanted_;
    std::unordered_map<PermitKey, Permit> permits_;
    std::unordered_set<PermitKey> recalled_;
};

}  // namespace amble::cluster
