#include "cluster/schema/change_log.hpp"

#include <fmt/format.h>

#include "engine/store/host_notes.hpp"
#include "engine/store/page_queries.hpp"
#include "jobs/crawl/changes.hpp"
#include "jobs/job_type.hpp"
#include "results/gaps/skipped_urls.hpp"

namespace amble::cluster {

ChangeLog::ChangeLog(Workspace& workspace) : database_(workspace.database()) {
    database_.run_script(
        "CREATE TEMP TABLE IF NOT EXISTS changed (name, row, site, PRIMARY KEY (name, row)) "
        "WITHOUT ROWID; CREATE TEMP TABLE IF NOT EXISTS pauses (nothing_else);"
        "DELETE FROM pauses");
    for (const std::string_view table : {"archives", "requests", "restraints", "sites"}) {
        follow(table, "id");
    }
    follow("pages", "id", "site");
    follow("traps", "key", "site");
    follow("robots", "rowid");
    follow("promises", "run");
    follow("mirrors", "origin");
    follow_plain(missing_hosts_table);
    follow_plain(rechecks_table);
    follow_plain(skipped_urls_table);
    follow_plain(crawl::rounds_table);
    follow_plain(crawl::changes_table);
    for (const ExportedTable& table : job_type_of(workspace).tables) {
        if (const auto* plain = std::get_if<ExportedTable::Plain>(&table.source)) {
            follow_plain(**plain);
        }
    }
    clear();
}

void ChangeLog::follow(std::string_view table, std::string_view row, std::string_view site) {
    listings_[std::string(table)] =
        fmt::format("INSERT OR IGNORE INTO changed SELECT '{0}', {1}, {2} FROM {0}", table, row,
                    site.empty() ? "NULL" : site);
    for (const std::string_view event : {"INSERT", "UPDATE", "DELETE"}) {
        const std::string_view side = event == "DELETE" ? "old" : "new";
        database_.run_script(fmt::format(
            "CREATE TEMP TRIGGER IF NOT EXISTS {0}_{1} AFTER {1} ON main.{0} "
            "WHEN NOT EXISTS (SELECT 1 FROM pauses) BEGIN "
            "INSERT OR IGNORE INTO changed VALUES ('{0}', {2}.{3}, {4}); END",
            table, event, side, row, site.empty() ? "NULL" : fmt::format("{}.{}", side, site)));
    }
}

void ChangeLog::follow_plain(const sql::AnyTable& table) {
    follow(table.name(), table.column_names(sql::Store::workspace, true).front());
    plain_tables_.push_back(&table);
}

void ChangeLog::list_all(std::string_view table, std::optional<std::int64_t> at_once,
                         const std::function<void(std::uint64_t rows)>& send) {
    const std::string& listing = listings_.find(table)->second;
    const auto list = [&](const std::string& condition) {
        database_.run_script(listing + condition);
        send(database_.value<std::uint64_t>("SELECT count(*) FROM changed"));
        clear();
    };
    if (!at_once) {
        list("");
        return;
    }
    database_.run_script(
        fmt::format("INSERT INTO changed SELECT '', coalesce(max(rowid), 0), NULL FROM {}", table));
    const auto last =
        database_.value<std::int64_t>("DELETE FROM changed WHERE name = '' RETURNING row");
    for (std::int64_t after = 0; after < last; after += *at_once) {
        list(fmt::format(" WHERE rowid > {} AND rowid <= {}", after, after + *at_once));
    }
}

void ChangeLog::clear() {
    database_.run("DELETE FROM changed");
}

ChangeLog::Pause::Pause(ChangeLog& changes) : changes_(changes) {
    changes_.database_.run("INSERT INTO pauses VALUES (1)");
    ++changes_.pauses_;
}

ChangeLog::Pause::~Pause() {
    --changes_.pauses_;
    try {
        changes_.database_.run("DELETE FROM pauses WHERE rowid = (SELECT max(rowid) FROM pauses)");
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the next write fails too.
    }
}

}  // namespace amble::cluster
