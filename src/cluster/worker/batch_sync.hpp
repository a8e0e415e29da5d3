#pragma once

#include <atomic>
#include <set>
#include <thread>
#include <unordered_map>

#include "cluster/schema/options.hpp"
#include "cluster/worker/callback_queue.hpp"
#include "cluster/worker/site_transfer.hpp"

namespace amble::cluster {

/// The thread that makes a worker's calls to the database, so that the engine never waits for
/// it. It sends batches in order, and sends a request only when the batches before it are in. While
/// the database is unavailable it keeps what it has, and tries again.
class BatchSync {
public:
    /// Called on the engine's thread, within `run_callbacks`.
    class Listener {
    public:
        virtual ~Listener() = default;
        /// The sites' rows follow through the `SiteTransfer`, and then `on_fetched`. It may come
        /// twice before that.
        virtual void on_claimed(const std::vector<ClaimedSite>& sites) = 0;
        virtual void on_fetched(const std::vector<SiteKey>& sites) = 0;
        virtual void on_granted(const std::vector<PermitGrant>& grants) = 0;
        /// Of the addresses that were asked for, `elsewhere` are other workers'.
        virtual void on_settled(const std::vector<AddressKey>& asked,
                                const std::vector<AddressKey>& elsewhere) = 0;
        /// With all the room that the worker was ever given.
        virtual void on_room(std::uint64_t granted) = 0;
        /// The inboxes of the sites that were fetched before it have been delivered too.
        virtual void on_cluster_state(const ClusterState& cluster_state) = 0;
        /// With nothing when the database is back.
        virtual void on_trouble(const std::optional<Error>& trouble) = 0;
    };

    struct Terms {
        Membership membership;
        WorkerId me;
        bool caps_bytes = false;
        /// The database has only just come back.
        bool is_returning = false;
    };

    BatchSync(Terms terms, EventLoop& loop, Listener& listener, SiteTransfer& transfer);

    // For the engine's thread.
    void post(Batch batch);
    void request(const SyncRequest& wanted);
    /// False if there were none. A failure that will not pass is thrown here.
    bool run_callbacks() { return callbacks_.call_all(); }
    Bytes backlog() const { return {backlog_}; }
    /// Ends the thread. Gives the batches that may not be in.
    std::deque<Batch> stop();

private:
    void run(const std::stop_token& stop);
    void connect(const std::stop_token& stop);
    void recover();
    void do_round();
    void collect();
    void send_batches();
    void ask();
    void poll();
    void claim(const ClusterState& cluster_state);
    void fetch_claimed();
    void rest(const std::stop_token& stop);
    void give_others_time();

    Terms terms_;
    Listener& listener_;
    SiteTransfer& transfer_;
    Clock clock_;
    CallbackQueue callbacks_;
    Dispatch dispatch_;

    std::mutex mutex_;
    std::condition_variable_any has_post_;
    std::deque<Batch> posted_;
    SyncRequest requested_;
    std::atomic<std::uint64_t> backlog_ = 0;

    // Only its own thread uses these.
    std::optional<pg::Connection> connection_;
    bool is_in_trouble_ = false;
    bool is_offline_ = false;
    /// What the database has of that.
    std::optional<bool> told_offline_ = false;
    std::deque<Batch> unsent_;
    std::int64_t last_sent_ = 0;
    std::set<PermitKey> permits_;
    std::vector<AddressKey> addresses_;
    std::uint64_t room_ = 0;
    /// Of each site that the engine was told of.
    std::unordered_map<SiteKey, Fence> fences_;
    std::vector<SiteKey> unfetched_;
    std::vector<SiteKey> unread_;
    Time poll_at_;
    Time ends_others_from_;
    Time claims_new_addresses_from_;

    std::jthread thread_;
};

}  // namespace amble::cluster
