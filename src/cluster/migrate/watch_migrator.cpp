// The part of the cargo that only a watch has.

#include "cluster/migrate/migrator.hpp"
#include "cluster/shared_watch/visit_ledger.hpp"
#include "cluster/shared_watch/watch_packer.hpp"
#include "jobs/watch/outbox.hpp"

namespace amble::migration {

void Migrator::send_watch() {
    database_.run("INSERT INTO changed SELECT 'sources', id, NULL FROM sources");
    send_listed();
    // Each brings the record of its last good response, and a sitemap's may be very large.
    send_table(
        "SELECT max(id) FROM sitemaps",
        "INSERT INTO changed SELECT 'sitemaps', id, NULL FROM sitemaps WHERE id > ? AND id <= ?",
        20);
    send_table(
        "SELECT max(id) FROM watched",
        "INSERT INTO changed SELECT 'watched', id, NULL FROM watched WHERE id > ? AND id <= ?",
        200);
    send_visits();
    send_changes();
    send_problems_and_outbox();
    flush();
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
        const auto name = database_.value<std::string>("SELECT name FROM sources WHERE id = ?", id);
        return cluster::WatchPacker::Source{cluster::source_key(name), key_of_site(owner)};
    };
    cluster::WatchPacker(database_, packer_, source_of, Time::min()).pack(batch_);
}

void Migrator::send_visits() {
    const auto posted_at = workspace_.fact<std::optional<Time>>(watch::last_posted_fact);
    auto rows = database_.query(
        "SELECT id, started_at, run_started_at, ended_at, state, sites, baseline, listed, fetched, "
        "unchanged, told_change FROM visits");
    while (rows.next()) {
        const auto number = [&](int column) { return rows.get<std::int64_t>(column); };
        batch_.add("amble.visits", number(0), rows.get<Time>(1), rows.get<Time>(2),
                   rows.get<std::optional<Time>>(3), number(4), rows.get<std::string_view>(5),
                   rows.get<bool>(6), number(7), number(8), number(9), number(10), false,
                   posted_at);
    }
    workspace_.set_fact(cluster::copied_from_fact,
                        database_.value<VisitId>("SELECT max(id) FROM visits"));
}

/// They keep their ids, by which a visit knows which of them it has told.
void Migrator::send_changes() {
    auto rows = database_.query(
        "SELECT id, visit, kind, detected_at, previous_at, url, title, moved_to, diff FROM "
        "changes");
    while (rows.next()) {
        const auto text = [&](int column) { return rows.get<std::string_view>(column); };
        batch_.add("amble.changes", rows.get<std::int64_t>(0), rows.get<VisitId>(1), text(2),
                   rows.get<Time>(3), rows.get<std::optional<Time>>(4), text(5),
                   sql::or_null(text(6)), sql::or_null(text(7)), text(8));
        flush_if_full();
    }
    connection_.query(
        "SELECT setval(pg_get_serial_sequence('amble.changes', 'id'), $1::bigint + 1, false)",
        database_.value<std::int64_t>("SELECT seq FROM sqlite_sequence WHERE name = 'changes'"));
}

void Migrator::send_problems_and_outbox() {
    auto problems =
        database_.query("SELECT visit, site, rowid, kind, count, examples, detail FROM problems");
    while (problems.next()) {
        const auto text = [&](int column) { return problems.get<std::string_view>(column); };
        batch_.add("amble.problems", problems.get<VisitId>(0), text(1),
                   problems.get<std::int64_t>(2), text(3), problems.get<std::int64_t>(4), text(5),
                   text(6));
        flush_if_full();
    }
    auto messages =
        database_.query("SELECT message_id, channel, subject, body, html FROM outbox ORDER BY id");
    while (messages.next()) {
        const auto text = [&](int column) { return messages.get<std::string_view>(column); };
        batch_.add("amble.outbox (message_id, channel, subject, body, html)", text(0), text(1),
                   pg::Blob{text(2)}, pg::Blob{text(3)}, pg::Blob{text(4)});
    }
}

}  // namespace amble::migration
