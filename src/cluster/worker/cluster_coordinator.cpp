#include "cluster/worker/cluster_coordinator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "cluster/worker/site_keys.hpp"

namespace amble::cluster {
namespace {

/// While more than this waits for the database, nothing is sent to any site.
constexpr Bytes largest_backlog = megabytes(256);
/// A commit that another worker waits for comes early, but no more often than this.
constexpr Duration least_between_commits = 50ms;

bool caps_bytes(const Settings& settings) {
    const auto caps = [](const SiteSettings& site) {
        return site.named_policy.bytes_an_hour || site.others_policy.bytes_an_hour;
    };
    return caps(settings.sites.general) ||
           std::ranges::any_of(settings.sites.by_host,
                               [&](const auto& table) { return caps(table.second); });
}

/// True if it was not there.
bool add_to(KeyMap<std::uint8_t>& set, std::string_view name) {
    const std::uint64_t key = hash64(name);
    if (set.get(key) != 0) {
        return false;
    }
    set.set(key, 1);
    return true;
}

}  // namespace

ClusterCoordinator::Parts::Parts(Engine& owner, Gate& gate, SyncRequest& wanted)
    : engine(owner),
      permits(gate, owner.sites(), wanted),
      ownership(owner, gate, permits, wanted) {}

ClusterCoordinator::ClusterCoordinator(Admission admission, Workspace& workspace)
    : admission_(std::move(admission)),
      workspace_(workspace),
      changes_(workspace),
      room_(admission_.job.max_pages),
      batch_{admission_.me, admission_.batches_sent + 1} {
    // The database has the queues and the pace, which may have changed since this workspace ran.
    sql::Database& database = workspace.database();
    Frontier::make_shareable(database);
    database.run(
        "UPDATE sites SET reason = NULL, queued = 0 WHERE reason IS NOT NULL OR queued > 0");
    workspace.set_fact("refresh_began", admission_.job.refresh_began);
    changes_.clear();
    // So that this worker's record has those that are still in force.
    database.run("UPDATE restraints SET until = NULL WHERE until IS NULL");
}

ClusterCoordinator::~ClusterCoordinator() = default;

void ClusterCoordinator::begin(Engine& engine, Gate& gate) {
    parts_ = std::make_unique<Parts>(engine, gate, wanted_);
    packer_ = std::make_unique<Packer>(workspace_, mapping());
}

Packer::Mapping ClusterCoordinator::mapping() {
    Sites& sites = parts().engine.sites();
    return {
        .workspace = id_of(workspace_),
        .worker_of = [me = admission_.me](RunId) { return me; },
        .key_of_site = [&sites](SiteId site) { return site_key(sites, site); },
        .site_of_host = [&sites](std::string_view host) { return sites.id_of(host); },
        .owner_of = [this](const PageRow& page) { return transfer_->owner_of(page); },
        .original_of = [this](const ArchivePlace& place) { return transfer_->original_of(place); },
        .clock_offset = skew().middle()};
}

RunTotals ClusterCoordinator::run(Job& job, SiteTransfer& transfer,
                                  const std::atomic<bool>& interrupt) {
    Engine& engine = parts().engine;
    BatchSync batch_sync({admission_.membership, admission_.me, caps_bytes(engine.settings()),
                          admission_.is_returning},
                         engine.loop(), *this, transfer);
    transfer_ = &transfer;
    batch_sync_ = &batch_sync;
    const auto keep_unsent = [&] {
        batch_sync_ = nullptr;
        for (const Batch& batch : batch_sync.stop()) {
            save_unsent(workspace_.database(), batch);
        }
        workspace_.commit();
    };
    try {
        const RunTotals totals = engine.run(job, interrupt);
        keep_unsent();
        return totals;
    } catch (const Failure&) {
        // After a failed write nothing more may be committed, and the lease runs out as in a crash.
        if (batch_sync_ && is_over_) {
            keep_unsent();
        }
        batch_sync_ = nullptr;
        throw;
    }
}

void ClusterCoordinator::import(const std::function<void()>& write) {
    const ChangeLog::Pause pause(changes_);
    write();
}

bool ClusterCoordinator::may_send_to(SiteId site) {
    return !ownership().is_unsettled(site) && parts().permits.may_send_to(site);
}

void ClusterCoordinator::note_sent(SiteId site, AddressKey address) {
    parts().permits.note_sent(site, address);
}

std::optional<SiteId> ClusterCoordinator::site_of(std::string_view host) {
    const std::optional<SiteId> site = parts().engine.sites().find(host);
    return site && ownership().holds(*site) ? site : std::nullopt;
}

void ClusterCoordinator::note_queued(SiteId site, const Provenance& provenance,
                                     std::span<const std::string_view> urls,
                                     const Frontier& frontier) {
    if (changes_.is_paused()) {
        return;
    }
    touched_.insert(site);
    const SiteKey key = site_key(parts().engine.sites(), site);
    std::unordered_set<UrlKey> among_these;
    for (const std::string_view url : urls) {
        const UrlKey url_key = key_of(url);
        const bool is_new = !frontier.has_queued(url_key) && among_these.insert(url_key).second;
        batch_.add_url(key, provenance, url, is_new ? Queuing::first_time : Queuing::again);
    }
}

void ClusterCoordinator::pass_on(const Url& url, const Provenance& provenance) {
    const std::string site = parts().engine.sites().name_of(url.host());
    if (add_to(known_sites_, site)) {
        batch_.add_name(site);
    }
    batch_.add_url(site_key(site), provenance, url.href(), Queuing::elsewhere);
    last_to_pass_on_ = batch_.number;
}

void ClusterCoordinator::note_landing(std::string_view host) {
    if (add_to(known_hosts_, host) && !changes_.is_paused()) {
        batch_.add_host(host);
    }
}

void ClusterCoordinator::note_address(SiteId site, AddressKey address) {
    ownership().note_address(site, address);
}

void ClusterCoordinator::set_offline(bool is_offline) {
    if (std::exchange(is_offline_, is_offline) != is_offline) {
        wanted_.is_offline = is_offline;
    }
}

bool ClusterCoordinator::has_room() const {
    return !batch_sync_ || batch_sync_->backlog() < largest_backlog;
}

bool ClusterCoordinator::take_news(bool is_idle) {
    admission_.lease->note_sign_of_life();
    const bool had_news = batch_sync_->run_callbacks();
    const Time now = parts().engine.loop().now();
    const bool lets_go = is_ready_to_let_go(now);
    if (now < committed_at_ + least_between_commits) {
        return false;
    }
    // The others wait to hear that this worker has nothing left.
    const bool has_come_to_rest = is_idle && (had_news || !was_idle_);
    was_idle_ = is_idle && !had_news;
    return lets_go || has_come_to_rest;
}

bool ClusterCoordinator::is_ready_to_let_go(Time now) {
    const bool has_permit_ready = parts().permits.wind_down(now);
    if (!ownership().is_any_leaving() || now < wind_down_at_) {
        return has_permit_ready;
    }
    // It looks at every open request.
    wind_down_at_ = now + least_between_commits;
    return ownership().wind_down(*transfer_) || has_permit_ready;
}

void ClusterCoordinator::before_waiting() {
    if (batch_sync_) {
        room_.ask_if_short(transfer_->short_of_room(), parts().engine.loop().now(), wanted_);
    }
    if (batch_sync_ && !wanted_.empty()) {
        batch_sync_->request(std::exchange(wanted_, {}));
    }
}

void ClusterCoordinator::committed(bool is_last) {
    if (!batch_sync_ || is_over_) {
        return;
    }
    is_over_ = is_last;
    const Time now = parts().engine.loop().now();
    touched_.merge(packer_->pack(batch_, changes_));
    for (const SiteId site : transfer_->pack(batch_, *packer_, is_last)) {
        touched_.insert(site);
    }
    changes_.clear();
    parts().permits.pack(batch_, touched_, skew(), is_last);
    ownership().pack(batch_, std::exchange(touched_, {}), *transfer_);

    const std::pair tally(ownership().finished(), room_.settle_up(transfer_->short_of_room(), now));
    if (batch_.rows.empty() && tally == last_tally_ && !is_last) {
        return;
    }
    committed_at_ = now;
    last_tally_ = tally;
    batch_.add("in_tally", tally.first, tally.second, ownership().take_addresses_let_go());
    batch_sync_->post(std::exchange(batch_, {batch_.worker, batch_.number + 1}));
}

void ClusterCoordinator::on_claimed(const std::vector<ClaimedSite>& sites) {
    is_done_ = false;
    for (const ClaimedSite& site : sites) {
        add_to(known_sites_, site.row.name);
        ownership().claim(site, *transfer_);
    }
}

void ClusterCoordinator::on_fetched(const std::vector<SiteKey>& sites) {
    for (const SiteKey site : sites) {
        ownership().open(ownership().find(site).value(), *transfer_);
    }
}

void ClusterCoordinator::on_granted(const std::vector<PermitGrant>& grants) {
    const ClockSkew clocks = skew();
    for (const PermitGrant& grant : grants) {
        parts().permits.take(grant, clocks, parts().engine.loop().now());
    }
}

void ClusterCoordinator::on_settled(const std::vector<AddressKey>& asked,
                                    const std::vector<AddressKey>& elsewhere) {
    for (const AddressKey address : asked) {
        ownership().settle(address, std::ranges::find(elsewhere, address) != elsewhere.end());
    }
}

void ClusterCoordinator::on_room(std::uint64_t granted) {
    if (room_.take(granted, parts().engine.loop().now())) {
        transfer_->use_room();
    }
}

void ClusterCoordinator::on_cluster_state(const ClusterState& cluster_state) {
    is_done_ = cluster_state.is_done && cluster_state.last_batch >= last_to_pass_on_;
    ownership().note_inboxes_read();
    for (const PermitKey key : cluster_state.recalled) {
        parts().permits.recall(key);
    }
    room_.note_others_pages(cluster_state.others_pages);
    if (room_.quota().room) {
        transfer_->use_room();
    }
    const Time now = parts().engine.loop().now();
    has_partners_ = cluster_state.loads.of_workers.size() > 1;
    if (stands_aside()) {
        if (ownership().give_all_up()) {
            parts().engine.log().warn("this worker hands its sites on to the others meanwhile");
        }
    } else if (now >= even_out_at_ && ownership().even_out(cluster_state.loads)) {
        // Time for the others to take them, and for the loads to show it.
        even_out_at_ = now + std::max<Duration>(admission_.lease->length() / 2, 1s);
    }
}

void ClusterCoordinator::on_trouble(const std::optional<Error>& trouble) {
    Log& log = parts().engine.log();
    if (trouble) {
        log.warn(
            fmt::format("{}; going on until the lease ends in {}", trouble->cause,
                        format_duration(std::chrono::floor<std::chrono::seconds>(lease_left()))));
    } else {
        log.warn("the database is back");
    }
}

}  // namespace amble::cluster
