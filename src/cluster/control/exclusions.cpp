#include "cluster/control/exclusions.hpp"

#include "base/text.hpp"

namespace amble::cluster {
namespace {

/// All or nothing. It begins with the lock that all who change the exclusions take first.
OrdersVersion change_exclusions(pg::Connection& connection, const std::function<void()>& change) {
    connection.run_script(
        "BEGIN ISOLATION LEVEL READ COMMITTED; "
        "SET LOCAL idle_in_transaction_session_timeout = '5s'");
    const auto version = connection.value<OrdersVersion>("SELECT amble.announce_exclusions()");
    change();
    connection.run_script("COMMIT");
    return version;
}

}  // namespace

ExclusionList load_exclusions(sql::Connection& connection) {
    ExclusionList list;
    // Of equally strict entries the last stands, which is the cluster's own.
    connection.each_row(
        "SELECT host, home_only, note, since FROM amble.exclusions ORDER BY workspace DESC",
        [&](const sql::Row& row) {
            Exclusion entry;
            row.read(entry.host, entry.home_only, entry.note, entry.since);
            list.add_unless_weaker(std::move(entry));
        });
    return list;
}

OrdersVersion add_exclusions(pg::Connection& connection, const ExclusionList& added) {
    return change_exclusions(connection, [&] {
        for (const Exclusion& entry : added.entries()) {
            connection.query(
                "INSERT INTO amble.exclusions VALUES (0, $1, $2, $3, $4) "
                "ON CONFLICT (workspace, host) DO UPDATE "
                "SET home_only = excluded.home_only, note = excluded.note",
                entry.host, entry.home_only, entry.note, entry.since);
        }
    });
}

OrdersVersion lift_exclusions(pg::Connection& connection, std::span<const std::string> hosts) {
    return change_exclusions(connection, [&] {
        for (const std::string& host : hosts) {
            connection.query(
                "DELETE FROM amble.exclusions WHERE host = $1 "
                "AND workspace NOT IN (SELECT workspace FROM amble.crew WHERE is_present)",
                host);
        }
    });
}

std::vector<std::string> workers_that_exclude(pg::Connection& connection, std::string_view host) {
    std::vector<std::string> names;
    pg::Rows row = connection.query(
        "SELECT machine || ':' || folder FROM amble.crew JOIN amble.exclusions USING (workspace) "
        "WHERE is_present AND host = $1 ORDER BY machine, folder",
        host);
    while (row.next()) {
        names.push_back(printable(row.get<std::string_view>(0)));
    }
    return names;
}

void publish_exclusions(pg::Connection& connection, WorkspaceId workspace, const Path& file,
                        const ExclusionList& list) {
    std::string rows;
    for (const Exclusion& entry : list.entries()) {
        pg::Fields(rows).put_row(workspace, entry.host, entry.home_only, entry.note, entry.since);
    }
    // By way of a table of its own, so that no lock is held while the database waits for a worker.
    connection.run_script("CREATE TEMP TABLE own_exclusions (LIKE amble.exclusions)");
    connection.copy("own_exclusions", rows);
    connection.run_script("ANALYZE own_exclusions");
    connection.query("SELECT amble.publish_exclusions($1, $2)", workspace, file.string());
    connection.run_script("DROP TABLE own_exclusions");
}

}  // namespace amble::cluster
