
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/text.hpp"
#include "engine/control/saved_status.hpp"
#include "engine/gate/gate.hpp"
#include "engine/gate/outcome.hpp"
#include "engine/loop/flight.hpp"
#include "engine/loop/run_context.hpp"
#include "engine/remembered/memory.hpp"
#include "engine/store/host_notes.hpp"
#include "engine/store/start_rows.hpp"
#include "tools/fsck/exchange.hpp"
#include "tools/fsck/listed_archives.hpp"
#include "tools/fsck/origins.hpp"
#include "tools/fsck/steps.hpp"

namespace amble::fsck {
namespace {

constexpr std::string_view draft_name = "amble.sqlite.new";

/// No archive has these, and they point at no other table.
constexpr auto tables_that_stand_alone =
    std::to_array<std::string_view>({"starts", "landings", "credentialed_hosts", "missing_hosts",
                                     "rechecks", "page_memos", "refreshes", "crawl_changes"});
/// A watch's schedule and feed, and a worker's place in its cluster.
constexpr auto numbers_kept_for_life =
    std::to_array<std::string_view>({"seed", "cluster", "workspace_id"});

/// Writes the request log again, and works out the waits that each site is still owed.
class RequestReplay {
public:
    explicit RequestReplay(RunContext& run) : run_(run), database_(run.database()) {}

    /// Also sets the reply's site.
    void take(Exchange& exchange);
    /// Call it after `Sites::save`, which would undo it.
    void save_paces();

    std::uint64_t count() const { return count_; }

private:
    void note_pace(const Exchange& exchange, const Outcome& outcome);

    RunContext& run_;
    sql::Database& database_;
    /// By site.
    std::vector<PaceMemory> paces_;
    std::uint64_t count_ = 0;
};

void RequestReplay::take(Exchange& exchange) {
    Reply& reply = exchange.reply;
    const Url& url = exchange.url;
    reply.site = run_.sites().id_of(url.host());
    run_.sites().edit(reply.site).bytes += reply.http.received;
    const Outcome outcome{.started_at = reply.started_at,
                          .ended_at = reply.ended_at,
                          .status = reply.status(),
                          .retry_after = wait_asked(reply.http.head, reply.ended_at)};
    const std::string address = reply.address ? reply.address->to_string() : "";
    const std::string error = reply.error();
    requests_table.add(database_, {.id = reply.request,
                                   .site = reply.site,
                                   .purpose = exchange.notes.number(warc::note::download)
                                                  ? "asset"
                                                  : std::string_view(exchange.purpose),
                                   .method = exchange.method,
                                   .url = url.href(),
                                   .referrer = exchange.referrer,
                                   .address = address,
                                   .started_at = reply.started_at,
                                   .ended_at = reply.ended_at,
                                   .status = reply.status(),
                                   .error = error,
                                   .retry_after = outcome.retry_after,
                                   .bytes = reply.http.received,
                                   .place = exchange.place,
                                   .run = exchange.run});
    ++count_;
    if (exchange.purpose == "robots" && url.target() == "/robots.txt" && !reply.redirect &&
        !is_trouble(reply.status())) {
        robots_table.add(database_, {.origin = url.origin(),
                                     .read_at = reply.ended_at,
                                     .request = reply.request,
                                     .name_match = run_.sites().policy(reply.site).name_match,
                                     .run = exchange.run,
                                     .last_sent = reply.request});
    }
    // `amble publish` leaves out what these hosts gave.
    if (exchange.notes.number(warc::note::credentials)) {
        note_credentialed_host(database_, url.host());
    }
    note_pace(exchange, outcome);
}

void RequestReplay::note_pace(const Exchange& exchange, const Outcome& outcome) {
    const Reply& reply = exchange.reply;
    paces_.resize(run_.sites().size());
    PaceMemory& memory = paces_[reply.site.value];
    if (exchange.is_noted() && reply.ended_at >= memory.last_end) {
        memory.crawl_delay = Duration(exchange.notes.number(warc::note::crawl_delay).value_or(0));
        memory.back_off = Duration(exchange.notes.number(warc::note::back_off).value_or(0));
    }
    const Policy& policy = run_.sites().policy(reply.site);
    if (exchange.purpose == "robots" && reply.is_success()) {
        const std::string& token = run_.settings().sites.of(exchange.url.host()).identity.name;
        const auto rules = robots::Rules::parse(reply.content(), token, policy.name_match);
        memory.crawl_delay = std::max(memory.crawl_delay, rules.crawl_delay().value_or(0s));
    }
    Pace pace(policy, memory, std::max(memory.last_end, reply.ended_at));
    pace.record(outcome, 0);
    memory = pace.memory();
}

void RequestReplay::save_paces() {
    std::vector<SiteRow> sites = load_sites(database_);
    for (SiteId id; id.value < paces_.size(); ++id.value) {
        SiteRow& site = sites.at(id.value);
        site.pace = paces_[id.value];
        site.gap = std::max({site.gap, site.pace.crawl_delay, site.pace.back_off});
        save_site(database_, id, site);
    }
}

/// Stands where an engine would, for the jobs' recording steps. It has no way to send anything.
class DraftContext final : public RunContext, Observer {
public:
    DraftContext(const Settings& settings, Workspace& draft)
        : settings_(settings),
          draft_(draft),
          log_(draft.folder(), *this),
          paces_(0, Time()),
          sites_(settings, paces_, draft.database(), nullptr, wall_time()) {}

    const Settings& settings() const override { return settings_; }
    Workspace& workspace() override { return draft_; }
    Sites& sites() override { return sites_; }
    Log& log() override { return log_; }

private:
    void progress(const Progress& /*progress*/) override {}
    void warn(std::string_view /*message*/) override {}

    const Settings& settings_;
    Workspace& draft_;
    Log log_;
    /// It only holds each site's policy.
    Gate paces_;
    Sites sites_;
};

class Rebuild {
public:
    Rebuild(Catalog& catalog, Repair& repair)
        : catalog_(catalog),
          repair_(repair),
          salvage_(catalog.workspace() / Workspace::database_name),
          job_(job_of(catalog, salvage_)),
          draft_(Workspace::open_to_mend(catalog.workspace(), draft_name)),
          database_(draft_->database()) {
        salvage_.compare_with_archives(catalog.most_commits(),
                                       [this] { return rows_match_records(); });
    }

    void run() {
        draft_->set_fact("job", job_.name);
        draft_->set_commits(catalog_.most_commits());
        number_requests(catalog_);
        list_archives();
        salvage_loose_tables();
        for (const Start& start : starts_of(catalog_, job_)) {
            save_start(database_, start);
        }
        replay();
        do_without_damage(*draft_, catalog_, repair_);
        save_status();
        // Requests may have been sent that no record tells of, so each site first gets a full gap.
        draft_->set_fact("crash_noticed_at", wall_time());
        draft_->commit();
        database_.run_script("COMMIT; PRAGMA journal_mode = WAL");
    }

private:
    void list_archives() {
        for (const ScannedArchive& file : catalog_.files()) {
            archives_table.add(database_, {file.id, file.name, file.size});
        }
    }

    void list_runs(const Settings& latest) {
        std::vector<RunRow> runs = catalog_.runs();
        if (!runs.empty()) {
            runs.back().settings = latest.description;
        }
        for (const RunRow& run : runs) {
            runs_table.add(database_, run);
        }
    }

    void salvage_loose_tables() {
        for (const std::string_view table : tables_that_stand_alone) {
            salvage_.restore(database_, table);
        }
        if (!salvage_.restore(database_, "restraints")) {
            repair_.not_recovered.emplace_back("any `amble slow` that was in force; give it again");
        }
        if (const auto settings =
                salvage_.fact<std::optional<std::string>>(SettingsMemory::fact_name)) {
            draft_->set_fact(SettingsMemory::fact_name, *settings);
        } else {
            repair_.not_recovered.emplace_back(
                "the settings that it remembered, other than its profile, name, --delay, scope, "
                "depth, patterns and block lists; give the others again, such as --contact or a "
                "proxy");
        }
        for (const std::string_view name : numbers_kept_for_life) {
            if (const auto number = salvage_.fact<std::optional<std::int64_t>>(name)) {
                draft_->set_fact(name, *number);
            }
        }
    }

    void replay() {
        const Config flags = flags_of(catalog_, job_);
        const Settings settings =
            read_settings(flags, job_.profiles(flags), load_starts(database_));
        list_runs(settings);
        DraftContext run(settings, *draft_);
        run.log().info("`amble fsck --repair` rebuilds the database; nothing is sent");

        RequestReplay requests(run);
        const bool lacks_seeds = !catalog_.info(warc::info::seeds_left_out).empty();
        const auto job =
            job_.replay ? job_.replay({run, flags, catalog_.last_round(), lacks_seeds}) : nullptr;
        each_exchange(catalog_, [&](Exchange& exchange) {
            requests.take(exchange);
            if (job) {
                job->take(exchange);
            }
        });
        if (job) {
            job->finish(salvage_, repair_);
        } else {
            repair_.not_recovered.emplace_back("its pages; run the job again");
        }
        run.sites().save();
        requests.save_paces();

        repair_.done.insert(repair_.done.begin(),
                            fmt::format("rebuilt the database of `amble {}`, with {} and {}",
                                        job_.name, counted(site_totals(database_).pages, "page"),
                                        counted(requests.count(), "request")));
        repair_.not_recovered.emplace_back(
            "what the earlier runs promised, so `amble verify` cannot judge their requests");
    }

    bool rows_match_records() {
        bool agrees = true;
        each_placed_row(database_, [&](const PlacedRow& row) {
            agrees = agrees && claim_record(catalog_, row.place.archive, row);
        });
        return agrees;
    }

    void save_status() {
        const SiteTotals totals = site_totals(database_);
        control::Status status{.job = std::string(job_.name),
                               .updated_at = wall_time(),
                               .pages = totals.pages,
                               .queued = totals.queued,
                               .sites = totals.sites};
        status.started_at = status.updated_at;
        status.set_inactive(control::State::stopped, "its database was rebuilt");
        control::save_status(*draft_, status);
    }

    Catalog& catalog_;
    Repair& repair_;
    Salvage salvage_;
    const JobType& job_;
    std::unique_ptr<Workspace> draft_;
    sql::Database& database_;
};

constexpr auto database_suffixes =
    std::to_array<std::string_view>({"", "-wal", "-shm", "-journal"});

void delete_draft(const Path& workspace) {
    for (const std::string_view suffix : database_suffixes) {
        const Path file = workspace / fmt::format("{}{}", draft_name, suffix);
        if (std::error_code error; !std::filesystem::remove(file, error) && error) {
            throw Failure(system_error("delete " + file.string(), error.value()));
        }
    }
}

}  // namespace

void rebuild(Catalog& catalog, BackupFolder& backup, Repair& repair) {
    const Path& workspace = catalog.workspace();
    delete_draft(workspace);
    Rebuild(catalog, repair).run();
    // SQLite would apply the old database's log to the new one.
    for (const std::string_view suffix : database_suffixes) {
        backup.take(fmt::format("{}{}", Workspace::database_name, suffix));
    }
    backup.sync();
    move_file(workspace / draft_name, workspace / Workspace::database_name);
    backup.sync();
}

}  // namespace amble::fsck
