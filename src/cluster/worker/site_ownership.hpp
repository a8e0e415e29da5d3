#pragma once

#include <unordered_map>
#include <unordered_set>

#include "cluster/worker/pace_leases.hpp"
#include "cluster/worker/site_transfer.hpp"
#include "engine/loop/engine.hpp"

namespace amble::cluster {

/// The sites that a worker owns: it works through their queues, and writes their rows. A site
/// leaves when its address proves to be another worker's, or to even the load. It stays while it
/// has no work, so that a link that turns up later costs no second look at robots.txt.
class SiteOwnership {
public:
    SiteOwnership(Engine& engine, Gate& gate, PaceLeases& permits, SyncRequest& wanted)
        : engine_(engine), gate_(gate), permits_(permits), wanted_(wanted) {}

    /// Nothing unless the worker has been told of it.
    std::optional<SiteId> find(SiteKey key) const;
    /// Whether its queue is here.
    bool holds(SiteId site) const;
    bool may_work(SiteId site) const { return state_of(site) == State::held; }
    /// Whether it is not yet known which worker its address belongs to.
    bool is_unsettled(SiteId site) const;

    void claim(const ClaimedSite& claimed, SiteTransfer& transfer);
    void open(SiteId site, SiteTransfer& transfer);
    /// The sites that were opened have had their inboxes too.
    void note_inboxes_read() { fresh_.clear(); }
    /// Has that row deleted from the site's inbox, together with the queue entry that it became.
    void note_received(SiteId site, std::int64_t number);
    void note_address(SiteId site, AddressKey address);
    void settle(AddressKey address, bool is_elsewhere);
    /// True if it gave sites up.
    bool even_out(Loads loads);

    /// True if it had any.
    bool give_all_up();
    /// True if a leaving site is idle, and can go with the next batch.
    bool wind_down(const SiteTransfer& transfer);
    bool is_any_leaving() const { return !leaving_.empty(); }
    /// Adds the `touched` sites, and any whose state has changed. Lets those go that are ready.
    void pack(Batch& batch, std::unordered_set<SiteId> touched, SiteTransfer& transfer);
    /// Both for `in_tally`.
    std::int64_t finished() const { return claimed_ - std::ssize(due_); }
    std::vector<AddressKey> take_addresses_let_go() { return std::exchange(let_go_, {}); }

private:
    enum class State { absent, arriving, held, leaving };
    enum class AddressState { unknown, asked, settled };
    struct Held {
        State state = State::absent;
        AddressState home = AddressState::unknown;
        /// It was given up once because another worker owns its address. Workers may get different
        /// answers from DNS, so if it comes back, it stays.
        bool left_for_address = false;
        Fence fence;
        std::optional<AddressKey> address;
    };
    /// Sites that leave in one batch.
    struct Group {
        std::vector<SiteId> sites;
        /// If it goes with them.
        std::optional<AddressKey> address;
    };

    State state_of(SiteId site) const;
    std::vector<Group> groups() const;
    void send_away(Group group);
    bool has_work(SiteId site, const SiteTransfer& transfer) const;
    void let_go(Batch& batch, const Group& group, SiteTransfer& transfer);
    void add_row(Batch& batch, SiteId site, bool is_due, bool lets_go);

    Engine& engine_;
    Gate& gate_;
    PaceLeases& permits_;
    SyncRequest& wanted_;
    std::vector<Held> sites_;
    std::unordered_map<SiteKey, SiteId> ids_;
    /// Those that the database takes to have work.
    std::unordered_set<SiteId> due_;
    std::unordered_set<SiteId> fresh_;
    std::int64_t claimed_ = 0;
    std::unordered_map<AddressKey, std::vector<SiteId>> unsettled_;
    std::unordered_map<SiteId, std::vector<std::int64_t>> received_;
    std::vector<Group> leaving_;
    std::vector<AddressKey> let_go_;
};

}  // namespace amble::cluster
