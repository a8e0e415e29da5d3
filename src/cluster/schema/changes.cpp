#include "cluster/schema/changes.hpp"

#include <fmt/format.h>

namespace amble::cluster {

Changes::Changes(sql::Database& database) : database_(database) {
    database.run_script(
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
    follow("missing_hosts", "host");
    clear();
}

void Changes::follow(std::string_view table, std::string_view row, std::string_view site) {
    for (const std::string_view event : {"INSERT", "UPDATE", "DELETE"}) {
        const std::string_view side = event == "DELETE" ? "old" : "new";
        database_.run_script(fmt::format(
            "CREATE TEMP TRIGGER IF NOT EXISTS {0}_{1} AFTER {1} ON main.{0} "
            "WHEN NOT EXISTS (SELECT 1 FROM pauses) BEGIN "
            "INSERT OR IGNORE INTO changed VALUES ('{0}', {2}.{3}, {4}); END",
            table, event, side, row, site.empty() ? "NULL" : fmt::format("{}.{}", side, site)));
    }
}

void Changes::clear() {
    database_.run("DELETE FROM changed");
}

Changes::Pause::Pause(Changes& changes) : changes_(changes) {
    changes_.database_.run("INSERT INTO pauses VALUES (1)");
    ++changes_.pauses_;
}

Changes::Pause::~Pause() {
    --changes_.pauses_;
    try {
        changes_.database_.run("DELETE FROM pauses WHERE rowid = (SELECT max(rowid) FROM pauses)");
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the next write fails too.
    }
}

}  // namespace amble::cluster
