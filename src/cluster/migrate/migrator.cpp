#include "cluster/migrate/migrator.hpp"

#include "base/text.hpp"
#include "engine/gate/policy.hpp"
#include "engine/store/good_copies.hpp"
#include "engine/store/queued_urls.hpp"
#include "engine/store/start_rows.hpp"
#include "jobs/watch/job_type.hpp"

namespace amble::migration {
namespace {

constexpr Bytes full_batch = megabytes(8);
constexpr Duration plain_clock_difference = 1s;

const sql::Table<PaceMemory> permits_table("permits", describe_pace);

}  // namespace

Migrator::Migrator(Workspace& workspace, pg::Connection& connection, OnProgress on_progress)
    : workspace_(workspace),
      database_(workspace.database()),
      connection_(connection),
      on_progress_(std::move(on_progress)),
      is_watch_(&job_type_of(workspace) == &watch::job_type()),
      id_(cluster::id_of(workspace)),
      clock_lead_(measure_clocks(connection)),
      sites_(load_sites(database_)),
      changes_(workspace),
      packer_(workspace, mapping()),
      all_rows_(database_.value<std::uint64_t>(
          "SELECT (SELECT count(*) FROM pages) + (SELECT count(*) FROM requests) + "
          "(SELECT count(*) FROM robots) + (SELECT count(*) FROM frontier) + "
          "(SELECT count(*) FROM sitemaps) + (SELECT count(*) FROM watched)")) {
    for (SiteId site; site.value < sites_.size(); ++site.value) {
        site_ids_.emplace(sites_[site.value].name, site);
    }
    batch_.worker = worker_of(latest_run(database_).id);
}

Migrator::ClockLead Migrator::measure_clocks(pg::Connection& connection) {
    const Time before = wall_time();
    const auto there = connection.value<Time>("SELECT clock_timestamp()");
    const Duration least = there - wall_time();
    const Duration most = there - before;
    if (least > plain_clock_difference || most < -plain_clock_difference) {
        return {most, most};
    }
    return {0s, std::max<Duration>(most, 0s)};
}

cluster::Packer::Mapping Migrator::mapping() {
    const auto site_of_host = [this](std::string_view host) {
        // A workspace whose runs paced by different units has sites of both kinds.
        auto found = site_ids_.find(site_name(SiteUnit::host, host));
        if (found == site_ids_.end()) {
            found = site_ids_.find(site_name(SiteUnit::registrable_domain, host));
        }
        return found == site_ids_.end() ? SiteId() : found->second;
    };
    return {.workspace = id_,
            .worker_of = [this](RunId run) { return worker_of(run); },
            .key_of_site = [this](SiteId site) { return key_of_site(site); },
            .site_of_host = site_of_host,
            .clock_offset = clock_lead_.for_records};
}

cluster::WorkerId Migrator::worker_of(RunId run) const {
    return {id_.value + run.value};
}

SiteKey Migrator::key_of_site(SiteId site) const {
    return site_key(sites_.at(site.value).name);
}

// A batch's table is whatever COPY takes, so rows that need no merging go straight to their own.
void Migrator::send() {
    send_runs();
    send_sites();
    send_starts();
    send_queue();
    send_good_copies();
    send_table("pages", 1000);
    send_table("requests", 20'000);
    send_table("robots", 200);
    for (const char* table : {"archives", "promises", "restraints", "traps", "mirrors"}) {
        send_table(table);
    }
    for (const sql::AnyTable* table : changes_.plain_tables()) {
        send_table(table->name());
    }
    if (is_watch_) {
        send_watch();
    }
    conclude();
}

/// Each becomes a worker that has ended.
void Migrator::send_runs() {
    auto runs = database_.query(
        "SELECT id, version, settings, started_at, "
        "max(coalesce(ended_at, started_at), coalesce(last_end, 0)) FROM runs "
        "LEFT JOIN (SELECT run, max(ended_at) AS last_end FROM requests GROUP BY run) ON run = id "
        "ORDER BY id");
    while (runs.next()) {
        const Time end = runs.get<Time>(4) + clock_lead_.for_records;
        batch_.add(
            "amble.workers (id, workspace, pid, version, settings, lease, started_at, "
            "expires_at, ended_at)",
            worker_of(runs.get<RunId>(0)), id_, 0, runs.get<std::string_view>(1),
            runs.get<std::string_view>(2), Duration(), runs.get<Time>(3) + clock_lead_.for_records,
            end, end);
    }
    flush();
}

void Migrator::send_sites() {
    // Requests just before a crash are in no record, so every site counts its gap from later.
    const auto last_end = latest_run(database_).ended_at;
    const Time crash = last_end ? workspace_.fact<Time>("crash_noticed_at") : wall_time();
    const Duration lead = clock_lead_.for_waits;
    for (const SiteRow& site : sites_) {
        const SiteKey key = site_key(site.name);
        batch_.add(sites_table.fill("amble.sites (id, is_due, is_left, {columns})"), key, false,
                   !site.reason.empty(), sites_table.values(site));
        PaceMemory pace = site.pace;
        pace.last_end = std::max(pace.last_end, crash);
        batch_.add_at(lead, permits_table.fill("amble.permits (id, {columns})"), key,
                      permits_table.values(pace));
        flush_if_full();
    }
    flush();
    const auto refresh_began = workspace_.fact<std::optional<Time>>("refresh_began");
    connection_.query(
        "UPDATE amble.job SET reopens_at = $1, refresh_began = $2",
        std::max(crash, last_end.value_or(crash)) + lead,
        refresh_began ? std::optional(*refresh_began + clock_lead_.for_records) : std::nullopt);
}

void Migrator::send_starts() {
    for (const Start& start : load_starts(database_)) {
        // Its site is of no use, since it is in the queue already, or done.
        batch_.add_start(start, {});
        flush_if_full();
    }
    for (const std::string& host : load_landings(database_)) {
        batch_.add_host(host);
    }
    flush();
}

void Migrator::send_queue() {
    each_queued_batch(database_, [&](BatchId /*id*/, SiteId site, const Provenance& provenance,
                                     std::string_view urls) {
        // A worker works out what a refresh has still to revisit.
        if (!is_revisit(provenance.kind)) {
            for (const std::string_view url : split(urls, "\n")) {
                batch_.add_url(key_of_site(site), provenance, url, cluster::Queuing::again);
            }
            owners_.insert(site);
        }
        count(1);
        flush_if_full();
    });
    flush();
}

/// Each goes as the page, which its failure then replaces, just as it once did here.
void Migrator::send_good_copies() {
    for (auto rows = database_.query("SELECT page FROM good_copies"); rows.next();) {
        const auto latest = find_page(database_, rows.get<PageId>(0));
        if (const auto copy = latest ? find_good_copy(database_, *latest) : std::nullopt) {
            packer_.pack_page(batch_, *copy, copy->site);
            owners_.insert(copy->site);
            flush_if_full();
        }
    }
    flush();
}

void Migrator::send_table(std::string_view table, std::optional<std::int64_t> at_once) {
    changes_.list_all(table, at_once, [&](std::uint64_t rows) {
        owners_.merge(packer_.pack(batch_, changes_));
        if (is_watch_) {
            pack_lists();
        }
        flush();
        count(at_once ? rows : 0);
    });
}

void Migrator::conclude() {
    connection_.run_script("ANALYZE amble.sites, amble.urls, amble.pages, amble.requests");
    connection_.query("UPDATE amble.workers SET pages = $2 WHERE id = $1", batch_.worker,
                      site_totals(database_).pages);
    if (is_watch_) {
        return;  // Each visit makes its own sites due.
    }
    // A site's count of what is queued leaves out what was being fetched at a crash.
    connection_.query(
        "UPDATE amble.sites SET is_due = true WHERE NOT is_left AND (queued > 0 OR id IN ("
        "SELECT site FROM amble.urls u WHERE NOT EXISTS (SELECT FROM amble.pages p "
        "WHERE p.site = u.site AND p.key = u.key AND NOT p.unfinished)))");
}

void Migrator::flush_if_full() {
    if (batch_.size() >= full_batch) {
        flush();
    }
}

/// As `send_batch`, but all in one transaction, and with no fence to pass.
void Migrator::flush() {
    for (const SiteId site : std::exchange(owners_, {})) {
        batch_.add("in_sites (id)", key_of_site(site));
    }
    const std::string upserts = cluster::stage_batch(connection_, batch_, "true");
    batch_.rows.clear();
    if (is_watch_) {
        connection_.run_script("SELECT amble.merge_lists()");
    }
    connection_.run_script(
        upserts +
        "SELECT amble.merge_starts(false); SELECT amble.merge_log('{in_requests}');"
        "SELECT amble.merge_urls(); SELECT amble.merge_pages(); SELECT amble.merge_traps();"
        "SELECT amble.empty_batch()");
}

void Migrator::count(std::uint64_t rows) {
    rows_sent_ += rows;
    if (on_progress_) {
        on_progress_(rows_sent_, all_rows_);
    }
}

}  // namespace amble::migration
