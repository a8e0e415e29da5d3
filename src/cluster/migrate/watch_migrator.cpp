// The tables that only a watch has.

#include "cluster/migrate/migrator.hpp"
#include "cluster/shared_watch/visit_ledger.hpp"
#include "cluster/shared_watch/watch_packer.hpp"
#include "jobs/watch/outbox.hpp"
#include "jobs/watch/visit_rows.hpp"

namespace amble::migration {

void Migrator::send_watch() {
    cluster::follow_watch_tables(changes_);
    send_table("sources");
    // Each brings the record of its last good response, and a sitemap's may be very large.
    send_table("sitemaps", 20);
    send_table("watched", 200);
    send_visits();
    send_changes();
    flush();
    cluster::post_messages(connection_, database_);
    const auto pruned_before = workspace_.fact<std::optional<Time>>("pruned_before");
    connection_.query("UPDATE amble.job SET pruned_before = $1::timestamptz + $2::interval",
                      pruned_before, clock_lead_.for_records);
}

void Migrator::pack_lists() {
    if (sites_.empty()) {
        return;
    }
    // No fence is checked, so any site will do for an owner.
    const SiteId owner;
    owners_.insert(owner);
    const auto source_of = [&](watch::SourceId id) {
        const auto name = watch::name_of_source(database_, id);
        return cluster::WatchPacker::Source{cluster::source_key(name), key_of_site(owner)};
    };
    cluster::WatchPacker(database_, packer_, source_of, Time::min()).pack(batch_);
}

void Migrator::send_visits() {
    watch::visits_table.each(database_, "SELECT {columns} FROM visits",
                             [&](const watch::VisitRow& visit) {
                                 batch_.add(watch::visits_table.fill("amble.visits ({columns})"),
                                            watch::visits_table.values(visit));
                             });
    using watch::problems_table;
    for (auto rows = database_.query(problems_table.fill("SELECT rowid, {columns} FROM problems"));
         rows.next();) {
        batch_.add(problems_table.fill("amble.problems (number, {columns})"),
                   rows.get<std::int64_t>(0), problems_table.values(problems_table.read(rows, 1)));
        flush_if_full();
    }
    workspace_.set_fact(cluster::copied_from_fact,
                        database_.value<VisitId>("SELECT max(id) FROM visits"));
}

/// They keep their ids, by which a visit knows which of them it has told.
void Migrator::send_changes() {
    using watch::changes_table;
    for (auto rows = database_.query(changes_table.fill("SELECT id, {columns} FROM changes"));
         rows.next();) {
        batch_.add(changes_table.fill("amble.changes (id, {columns})"),
                   rows.get<watch::ChangeId>(0), changes_table.values(changes_table.read(rows, 1)));
        flush_if_full();
    }
    connection_.query(
        "SELECT setval(pg_get_serial_sequence('amble.changes', 'id'), $1::bigint + 1, false)",
        database_.value<std::int64_t>("SELECT seq FROM sqlite_sequence WHERE name = 'changes'"));
}

}  // namespace amble::migration
