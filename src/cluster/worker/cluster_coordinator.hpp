#pragma once

#include "cluster/schema/change_log.hpp"
#include "cluster/schema/job.hpp"
#include "cluster/worker/batch_sync.hpp"
#include "cluster/worker/page_room.hpp"
#include "cluster/worker/site_ownership.hpp"
#include "engine/loop/coordinator.hpp"
#include "engine/store/key_map.hpp"

// A cluster is several workers that share one job through PostgreSQL. Where the schema has another
// name for a term, that follows in brackets.
//
//   worker    One process under one lease. A process whose lease ran out joins as a new worker.
//   epoch     [shift] From when a worker starts while no other runs, until the next one does so.
//   owner     [holder] The worker that has a site's queue, and alone may write its pages.
//   fence     A site's fencing token. It rises with each new owner.
//   permit    The right to send to a site or an address, with the pace that goes with it.
//   batch     The rows of one commit of a worker's workspace, numbered from 1.
//   inbox     URLs that a worker found for a site that it does not own.
//   room      A worker's share of what is left under `--max-pages`.
//
// These hold whatever crashes or freezes:
//   1. A request needs a live lease, and the permits of its site and its address.
//   2. A permit has one holder, and the next one first waits out the gap.
//   3. The database takes a batch whole, once and in order, and a site's pages only with its fence.
//   4. A WARC record is on disk before the batch that points to it is sent.
//
// The life of a URL: worker A finds a link to a site of worker B's, and puts it in a batch. The
// database adds it to that site's inbox. B reads the inbox, queues the URL, and fetches it when its
// gate allows. B's next batches delete the inbox row, and add the rows of `urls`, `requests` and
// `pages`. If B dies first, the site's next owner loads each URL that has no finished page.
namespace amble::cluster {

/// What the database gave a worker that joined.
struct Admission {
    Membership membership;
    JobRow job;
    WorkerId me;
    std::unique_ptr<Lease> lease;
    std::int64_t batches_sent = 0;
    /// The database has only just come back.
    bool is_returning = false;
};

/// A worker's coordinator, for one lease and so for one run of an engine. Each commit of the
/// workspace becomes a batch for the database. Only the engine's thread may use it.
class ClusterCoordinator final : public Coordinator, BatchSync::Listener {
public:
    ClusterCoordinator(Admission admission, Workspace& workspace);
    ~ClusterCoordinator() override;

    /// Runs the engine, which must have been made with this coordinator. The batches that the
    /// database has not taken are then in the workspace, for `Worker::flush_and_leave`.
    RunTotals run(Job& job, SiteTransfer& transfer, const std::atomic<bool>& interrupt);

    // For a `SiteTransfer`.
    const JobRow& job() const { return admission_.job; }
    WorkerId me() const { return admission_.me; }
    SiteOwnership& ownership() { return parts().ownership; }
    ChangeLog& changes() { return changes_; }
    /// What `write` does to the workspace came from the database, and is not sent back.
    void import(const std::function<void()>& write);

    bool may_send_to(SiteId site) override;
    bool may_use(AddressKey address) override { return parts().permits.may_use(address); }
    void note_sent(SiteId site, AddressKey address) override;

    Workspace& workspace() override { return workspace_; }
    bool holds_whole_job() const override { return false; }
    PageQuota& page_quota() override { return room_.quota(); }
    std::optional<SiteId> site_of(std::string_view host) override;
    bool may_work(SiteId site) const override { return parts_->ownership.may_work(site); }
    void note_queued(SiteId site, const Provenance& provenance,
                     std::span<const std::string_view> urls, const Frontier& frontier) override;
    void pass_on(const Url& url, const Provenance& provenance) override;
    void note_landing(std::string_view host) override;

    void begin(Engine& engine, Gate& gate) override;
    void note_address(SiteId site, AddressKey address) override;
    void set_offline(bool is_offline) override;
    bool stands_aside() const override { return is_offline_ && has_partners_; }
    bool take_news(bool is_idle) override;
    void before_waiting() override;
    Duration lease_left() const override { return admission_.lease->left(); }
    bool has_room() const override;
    void committed(bool is_last) override;
    bool is_done() const override { return is_done_; }

private:
    /// What needs the engine.
    struct Parts {
        Parts(Engine& owner, Gate& gate, SyncRequest& wanted);
        Engine& engine;
        PaceLeases permits;
        SiteOwnership ownership;
    };

    Parts& parts() { return *parts_; }
    ClockSkew skew() { return admission_.lease->skew(parts().engine.loop().clock()); }
    Packer::Mapping mapping();
    bool is_ready_to_let_go(Time now);

    void on_claimed(const std::vector<ClaimedSite>& sites) override;
    void on_fetched(const std::vector<SiteKey>& sites) override;
    void on_granted(const std::vector<PermitGrant>& grants) override;
    void on_settled(const std::vector<AddressKey>& asked,
                    const std::vector<AddressKey>& elsewhere) override;
    void on_room(std::uint64_t granted) override;
    void on_cluster_state(const ClusterState& cluster_state) override;
    void on_trouble(const std::optional<Error>& trouble) override;

    Admission admission_;
    Workspace& workspace_;
    ChangeLog changes_;
    PageRoom room_;
    SyncRequest wanted_;
    std::unique_ptr<Parts> parts_;
    std::unique_ptr<Packer> packer_;
    // These two only while it runs.
    SiteTransfer* transfer_ = nullptr;
    BatchSync* batch_sync_ = nullptr;

    Batch batch_;
    /// The last batch with work for others.
    std::int64_t last_to_pass_on_ = 0;
    std::unordered_set<SiteId> touched_;
    std::pair<std::int64_t, std::uint64_t> last_tally_;
    /// The sites and hosts that the database is known to have.
    KeyMap<std::uint8_t> known_sites_;
    KeyMap<std::uint8_t> known_hosts_;
    bool was_idle_ = false;
    bool is_done_ = false;
    bool is_over_ = false;
    bool is_offline_ = false;
    /// Whether another worker runs that is not offline.
    bool has_partners_ = false;
    Time committed_at_;
    Time wind_down_at_;
    Time even_out_at_;
};

}  // namespace amble::cluster
