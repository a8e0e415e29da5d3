#include "cluster/worker/batch_sync.hpp"

#include <algorithm>

#include "cluster/schema/schema.hpp"
#include "cluster/worker/calls.hpp"

namespace amble::cluster {
namespace {

/// Lets requests gather, so that many sites cost one statement.
constexpr Duration least_rest = 10ms;
constexpr Duration rest_while_asking = 60ms;
constexpr Duration polls_every = 250ms;
constexpr Duration reconnects_every = 200ms;
constexpr Duration longest_grace = 5s;
/// Both keep a statement that takes locks, and its answer, small.
constexpr std::int64_t sites_a_claim = 500;
constexpr std::size_t keys_a_call = 250;

template <class T>
void append(std::vector<T>& to, const std::vector<T>& more) {
    to.insert(to.end(), more.begin(), more.end());
}

template <class Range>
auto in_slices(const Range& range) {
    std::vector<std::vector<typename Range::value_type>> slices;
    for (const auto& item : range) {
        if (slices.empty() || slices.back().size() == keys_a_call) {
            slices.emplace_back();
        }
        slices.back().push_back(item);
    }
    return slices;
}

void add_request(SyncRequest& to, const SyncRequest& more) {
    append(to.permits, more.permits);
    append(to.addresses, more.addresses);
    to.room += more.room;
    to.has_shed = to.has_shed || more.has_shed;
    to.is_offline = more.is_offline ? more.is_offline : to.is_offline;
}

}  // namespace

BatchSync::BatchSync(Terms terms, EventLoop& loop, Listener& listener, SiteTransfer& transfer)
    : terms_(std::move(terms)),
      listener_(listener),
      transfer_(transfer),
      callbacks_(loop),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void BatchSync::post(Batch batch) {
    const std::scoped_lock lock(mutex_);
    backlog_ += batch.size().count;
    posted_.push_back(std::move(batch));
    has_post_.notify_one();
}

void BatchSync::request(const SyncRequest& wanted) {
    const std::scoped_lock lock(mutex_);
    add_request(requested_, wanted);
    has_post_.notify_one();
}

std::deque<Batch> BatchSync::stop() {
    thread_.request_stop();
    thread_.join();
    collect();
    return std::move(unsent_);
}

void BatchSync::run(const std::stop_token& stop) {
    dispatch_ = [this, stop](std::function<void()> call) { callbacks_.add(std::move(call), stop); };
    while (!stop.stop_requested()) {
        try {
            if (!connection_) {
                connect(stop);
            }
            do_round();
        } catch (const pg::Unavailable& unavailable) {
            connection_.reset();
            if (!std::exchange(is_in_trouble_, true)) {
                dispatch_([this, error = unavailable.error()] { listener_.on_trouble(error); });
            }
        } catch (...) {
            dispatch_([failure = std::current_exception()] { std::rethrow_exception(failure); });
            return;
        }
        rest(stop);
    }
}

void BatchSync::connect(const std::stop_token& stop) {
    const Duration lease = terms_.membership.lease;
    connection_ = open_session(terms_.membership.address, lease,
                               {.for_silence = std::max<Duration>(2 * lease, 10min),
                                .for_network = lease / 2,
                                .gives_up = [stop] { return stop.stop_requested(); }});
    if (is_in_trouble_ || terms_.is_returning) {
        give_others_time();
    }
    if (is_in_trouble_) {
        recover();
        is_in_trouble_ = false;
        dispatch_([this] { listener_.on_trouble(std::nullopt); });
    }
}

/// The others were cut off too, and can still send their results if nobody ends them first.
void BatchSync::give_others_time() {
    ends_others_from_ = clock_.now() + std::min(terms_.membership.lease / 2, longest_grace);
}

/// A statement may have taken effect, and its answer been lost.
void BatchSync::recover() {
    // This waits for the old connection's statement, if that is still running.
    connection_->query("SELECT FROM amble.workers WHERE id = $1 FOR UPDATE", terms_.me);
    connection_->each_row(
        "SELECT id, fence FROM amble.sites WHERE holder = $1",
        [this](const sql::Row& row) {
            const auto site = row.get<SiteKey>(0);
            if (const auto known = fences_.find(site);
                (known == fences_.end() || known->second != row.get<Fence>(1)) &&
                std::ranges::find(unfetched_, site) == unfetched_.end()) {
                unfetched_.push_back(site);
            }
        },
        terms_.me);
    connection_->query(
        "INSERT INTO amble.notices SELECT id FROM amble.sites "
        "WHERE holder = $1 AND amble.has_inbox(id)",
        terms_.me);
}

void BatchSync::do_round() {
    collect();
    send_batches();
    fetch_claimed();
    ask();
    if (clock_.now() >= poll_at_) {
        poll();
    }
}

void BatchSync::collect() {
    const std::scoped_lock lock(mutex_);
    std::ranges::move(std::exchange(posted_, {}), std::back_inserter(unsent_));
    const SyncRequest wanted = std::exchange(requested_, {});
    permits_.insert(wanted.permits.begin(), wanted.permits.end());
    append(addresses_, wanted.addresses);
    room_ += wanted.room;
    is_offline_ = wanted.is_offline.value_or(is_offline_);
    if (wanted.has_shed) {
        claims_new_addresses_from_ =
            clock_.now() + std::min(terms_.membership.lease / 2, longest_grace);
    }
}

void BatchSync::send_batches() {
    for (; !unsent_.empty(); unsent_.pop_front()) {
        send_batch(*connection_, unsent_.front());
        last_sent_ = unsent_.front().number;
        backlog_ -= unsent_.front().size().count;
        poll_at_ = Time::min();
    }
}

void BatchSync::ask() {
    if (told_offline_ != is_offline_) {
        told_offline_.reset();  // The answer may be lost.
        connection_->query("UPDATE amble.workers SET is_offline = $2 WHERE id = $1", terms_.me,
                           is_offline_);
        told_offline_ = is_offline_;
    }
    for (const auto& asked : in_slices(addresses_)) {
        const auto elsewhere = connection_->value<std::vector<AddressKey>>(
            "SELECT amble.settle_at($1, $2)", terms_.me, asked);
        addresses_.erase(addresses_.begin(), addresses_.begin() + std::ssize(asked));
        dispatch_([this, asked, elsewhere] { listener_.on_settled(asked, elsewhere); });
    }
    for (const auto& asked : in_slices(permits_)) {
        const auto grants = ask_permits(*connection_, terms_.me, asked, terms_.caps_bytes);
        for (const PermitGrant& grant : grants) {
            permits_.erase(grant.key);
        }
        if (!grants.empty()) {
            dispatch_([this, grants] { listener_.on_granted(grants); });
        }
    }
    if (room_ > 0) {
        const auto granted =
            connection_->value<std::uint64_t>("SELECT amble.ask_room($1, $2)", terms_.me, room_);
        room_ = 0;
        dispatch_([this, granted] { listener_.on_room(granted); });
    }
}

void BatchSync::poll() {
    poll_at_ = clock_.now() + polls_every;
    std::vector<SiteKey> noticed;
    ClusterState cluster_state = poll_cluster(*connection_, terms_.me, noticed);
    cluster_state.last_batch = last_sent_;
    append(noticed, std::exchange(unread_, {}));
    transfer_.fetch_news(*connection_, noticed, cluster_state, dispatch_);
    dispatch_([this, cluster_state] { listener_.on_cluster_state(cluster_state); });
    if (cluster_state.any_expired && clock_.now() >= ends_others_from_) {
        connection_->query("SELECT amble.end_expired_workers()");
    }
    const bool stands_aside = is_offline_ && cluster_state.loads.of_workers.size() > 1;
    if (cluster_state.loads.free > 0 && !stands_aside) {
        claim(cluster_state);
    }
}

void BatchSync::claim(const ClusterState& cluster_state) {
    const std::int64_t below_share = fair_share(cluster_state.loads) - cluster_state.loads.own();
    const std::int64_t at_new_addresses =
        clock_.now() < claims_new_addresses_from_ ? 0 : std::max<std::int64_t>(below_share, 0);
    unfetched_ = claim_sites(*connection_, terms_.me, at_new_addresses, sites_a_claim);
    fetch_claimed();
}

void BatchSync::fetch_claimed() {
    if (unfetched_.empty()) {
        return;
    }
    const std::vector<ClaimedSite> sites = load_claimed(*connection_, terms_.me, unfetched_);
    unfetched_.clear();
    for (const ClaimedSite& site : sites) {
        unfetched_.push_back(site_key(site.row.name));
        fences_[unfetched_.back()] = site.fence;
    }
    dispatch_([this, sites] { listener_.on_claimed(sites); });
    transfer_.fetch(*connection_, unfetched_, dispatch_);
    dispatch_([this, keys = unfetched_] { listener_.on_fetched(keys); });
    append(unread_, std::exchange(unfetched_, {}));
    poll_at_ = Time::min();
}

void BatchSync::rest(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    has_post_.wait_for(lock, stop, connection_ ? least_rest : reconnects_every,
                       [] { return false; });
    const Time now = clock_.now();
    const Duration until_poll = poll_at_ > now ? poll_at_ - now : 0s;
    has_post_.wait_for(lock, stop,
                       permits_.empty() ? until_poll : std::min(until_poll, rest_while_asking),
                       [this] { return !posted_.empty() || !requested_.empty(); });
}

}  // namespace amble::cluster
