#include "tools/fsck/rebuild.hpp"

#include <fmt/format.h>

#include <array>

#include "base/text.hpp"
#include "engine/control/saved_status.hpp"
#include "engine/store/start_rows.hpp"
#include "tools/fsck/holdings.hpp"
#include "tools/fsck/job_replay.hpp"
#include "tools/fsck/mend.hpp"
#include "tools/fsck/origins.hpp"
#include "tools/fsck/request_replay.hpp"

namespace amble::fsck {
namespace {

constexpr std::string_view draft_name = "amble.sqlite.new";

/// No archive has these, and they point at no other table.
constexpr auto tables_that_stand_alone = std::to_array<std::string_view>(
    {"starts", "landings", "credentialed_hosts", "missing_hosts", "rechecks", "page_memos"});
/// A watch's schedule and feed, and a worker's place in its cluster.
constexpr auto numbers_kept_for_life =
    std::to_array<std::string_view>({"seed", "cluster", "workspace_id"});
/// All of a watch's own state. Whole, it is better than what the archives can tell.
constexpr auto watch_tables =
    std::to_array<std::string_view>({"visits", "sources", "filters", "sitemaps", "watched",
                                     "versions", "revisited", "changes", "problems"});

class Silence final : public Observer {
public:
    void progress(const Progress& /*progress*/) override {}
    void warn(std::string_view /*message*/) override {}
};

class Rebuild {
public:
    Rebuild(Catalog& catalog, Repair& repair)
        : catalog_(catalog),
          repair_(repair),
          salvage_(catalog.workspace() / Workspace::database_name),
          job_(job_of(catalog, salvage_)),
          draft_(Workspace::open_to_mend(catalog.workspace(), draft_name)),
          database_(draft_->database()),
          commits_(catalog.database().value<std::int64_t>("SELECT max(commits) FROM exchanges")) {}

    void run() {
        draft_->set_fact("job", job_);
        draft_->set_commits(commits_);
        number_requests(catalog_);
        list_archives_and_runs();
        salvage_loose_tables();
        for (const Start& start : starts_of(catalog_, job_)) {
            save_start(database_, start);
        }
        replay();
        if (job_ == "watch") {
            salvage_watch();
        }
        do_without_damage(*draft_, catalog_, repair_);
        save_status();
        // Requests may have been sent that no record tells of, so each site first gets a full gap.
        draft_->set_fact("crash_noticed_at", wall_time());
        draft_->commit();
        database_.run_script("COMMIT; PRAGMA journal_mode = WAL");
    }

private:
    void list_archives_and_runs() {
        for (const Survey& file : catalog_.files()) {
            database_.run("INSERT INTO archives (id, name, size) VALUES (?, ?, ?)", file.id,
                          file.name, file.size);
        }
        auto runs = catalog_.database().query(
            "SELECT run, min(started_at), max(started_at) FROM exchanges GROUP BY run");
        while (runs.next()) {
            database_.run(
                "INSERT INTO runs (id, version, settings, started_at, ended_at) "
                "VALUES (?, '', '', ?, ?)",
                runs.get<RunId>(0), runs.get<Time>(1), runs.get<Time>(2));
        }
    }

    void salvage_loose_tables() {
        for (const std::string_view table : tables_that_stand_alone) {
            salvage_.restore(database_, table);
        }
        if (!salvage_.restore(database_, "restraints")) {
            repair_.not_recovered.emplace_back("any `amble slow` that was in force; give it again");
        }
        for (const std::string_view name : numbers_kept_for_life) {
            if (const auto number = salvage_.fact<std::optional<std::int64_t>>(name)) {
                draft_->set_fact(name, *number);
            }
        }
        if (job_ == "audit" &&
            salvage_.restore(database_, std::to_array<std::string_view>({"findings", "checks"}))) {
            draft_->set_fact("audited_at", salvage_.fact<std::optional<Time>>("audited_at"));
        }
    }

    std::unique_ptr<JobReplay> replay_for(Engine& engine, const Config& flags) {
        if (job_ == "crawl") {
            return crawl_replay(engine, catalog_, flags);
        }
        return job_ == "watch" ? watch_replay(engine, catalog_) : audit_replay(engine, catalog_);
    }

    void replay() {
        const Config flags = flags_of(catalog_, job_);
        const Settings settings = settings_of(flags, job_, load_starts(database_));
        Silence silence;
        Engine engine(settings, *draft_, silence);
        const auto own_run = database_.value<RunId>("SELECT max(id) FROM runs");
        engine.log().info("`amble fsck --repair` rebuilds the database; nothing is sent");
        RequestReplay requests(engine);
        const std::unique_ptr<JobReplay> job = replay_for(engine, flags);
        bool lacks_notes = false;
        each_exchange(catalog_, [&](Exchange& exchange) {
            lacks_notes = lacks_notes || exchange.run == RunId();
            requests.take(exchange);
            job->take(exchange);
        });
        job->finish(repair_);
        engine.commit();
        requests.save_paces();
        database_.run("DELETE FROM runs WHERE id = ?", own_run);
        database_.run("DELETE FROM promises");
        database_.run("UPDATE runs SET settings = ? WHERE id = ?", settings.description,
                      RunId{own_run.value - 1});
        repair_.done.push_back(fmt::format(
            "rebuilt the database of `amble {}`, with {} and {}", job_,
            counted(database_.value<std::uint64_t>("SELECT sum(pages) FROM sites"), "page"),
            counted(requests.count(), "request")));
        repair_.not_recovered.emplace_back(
            "what the earlier runs promised, so `amble verify` cannot judge their requests");
        if (lacks_notes) {
            repair_.not_recovered.emplace_back(
                "what the oldest archives do not note: requests without an answer, --purpose, and "
                "which hosts had a password, so check what `amble publish` makes");
        }
    }

    void salvage_watch() {
        // An older state would report changes a second time.
        const bool is_current = salvage_.fact<std::optional<std::int64_t>>("commits") >= commits_;
        if (is_current && restore_watch_tables()) {
            draft_->set_fact("pruned_before", salvage_.fact<Time>("pruned_before"));
            repair_.done.emplace_back("kept the old database's history, which was undamaged");
        } else {
            repair_.not_recovered.emplace_back(
                "the problems that each visit met, and any visit that sent no request");
        }
        if (!is_current || !salvage_.restore(database_, "outbox")) {
            repair_.not_recovered.emplace_back(
                "messages that were not yet delivered; `amble export changes --all` has their "
                "changes");
        }
    }

    /// Not if any of it is at odds with the archives.
    bool restore_watch_tables() {
        return salvage_.restore(database_, watch_tables, [this] {
            bool agrees = true;
            each_placed_row(database_, [&](const PlacedRow& row) {
                agrees = agrees && claim_record(catalog_, row.place.archive, row);
            });
            return agrees;
        });
    }

    void save_status() {
        control::Status status{.job = job_, .updated_at = wall_time()};
        auto totals = database_.query("SELECT sum(pages), sum(queued), count(*) FROM sites");
        totals.next();
        totals.read(status.pages, status.queued, status.sites);
        status.started_at = status.updated_at;
        status.stand_still(control::State::stopped, "its database was rebuilt");
        control::save_status(*draft_, status);
    }

    Catalog& catalog_;
    Repair& repair_;
    Salvage salvage_;
    std::string job_;
    std::unique_ptr<Workspace> draft_;
    sql::Database& database_;
    /// The most that any record has noted.
    std::int64_t commits_;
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

void rebuild(Catalog& catalog, Aside& aside, Repair& repair) {
    const Path& workspace = catalog.workspace();
    delete_draft(workspace);
    Rebuild(catalog, repair).run();
    // SQLite would apply the old database's log to the new one.
    for (const std::string_view suffix : database_suffixes) {
        aside.take(fmt::format("{}{}", Workspace::database_name, suffix));
    }
    aside.sync();
    move_file(workspace / draft_name, workspace / Workspace::database_name);
    aside.sync();
}

}  // namespace amble::fsck
