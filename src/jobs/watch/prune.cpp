#include "jobs/watch/prune.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/version.hpp"
#include "engine/store/record_moves.hpp"

namespace amble::watch {
namespace {

/// A response or revisit record, and the request record after it.
struct Span {
    Bytes offset;
    Bytes size;
    bool is_kept = false;
};

Time aligned_to_a_run(sql::Database& database, Time cutoff) {
    const auto first_kept = database.value<std::optional<Time>>(
        "SELECT min(started_at) FROM runs WHERE id IN "
        "(SELECT run FROM requests WHERE ended_at >= ?)",
        cutoff);
    return std::min(cutoff, first_kept.value_or(cutoff));
}

std::uint64_t rows_deleted(sql::Database& database, sql::Literal statement, Time cutoff) {
    const std::int64_t before = database.rows_written();
    database.run(statement, cutoff);
    return static_cast<std::uint64_t>(database.rows_written() - before);
}

void delete_old_rows(sql::Database& database, Time cutoff, Pruned& pruned) {
    pruned.visits = rows_deleted(
        database, "DELETE FROM visits WHERE ended_at < ? AND id < (SELECT max(id) FROM visits)",
        cutoff);
    database.run("DELETE FROM changes WHERE visit NOT IN (SELECT id FROM visits)");
    database.run("DELETE FROM problems WHERE visit NOT IN (SELECT id FROM visits)");
    pruned.versions =
        rows_deleted(database,
                     "DELETE FROM versions AS old WHERE EXISTS (SELECT 1 FROM versions AS later "
                     "WHERE later.page = old.page AND later.id > old.id AND later.fetched_at < ?)",
                     cutoff);
    database.run("DELETE FROM revisited WHERE last_at < ?", cutoff);
    database.run("DELETE FROM robots WHERE read_at < ?", cutoff);
}

/// Fills the temporary table `kept`.
void mark_kept_records(sql::Database& database) {
    database.run_script(R"(
        CREATE TEMP TABLE kept (archive INTEGER, offset INTEGER, PRIMARY KEY (archive, offset))
            WITHOUT ROWID;
        INSERT OR IGNORE INTO kept (archive, offset)
            SELECT archive, offset FROM watched UNION ALL
            SELECT archive, offset FROM versions UNION ALL
            SELECT archive, offset FROM sitemaps UNION ALL
            SELECT archive, offset FROM pages UNION ALL
            SELECT archive, offset FROM good_copies UNION ALL
            SELECT archive, offset FROM revisited)");
}

/// By archive, for those that hold nothing from the cutoff on.
std::map<ArchiveId, std::vector<Span>> spans_of_old_archives(sql::Database& database, Time cutoff) {
    std::map<ArchiveId, std::vector<Span>> archives;
    auto rows = database.query(
        "SELECT archives.id, archives.size, requests.offset, kept.offset IS NOT NULL FROM archives "
        "LEFT JOIN requests ON requests.archive = archives.id "
        "LEFT JOIN kept ON (kept.archive, kept.offset) = (archives.id, requests.offset) "
        "WHERE archives.size > 0 AND archives.id NOT IN "
        "(SELECT archive FROM requests WHERE archive IS NOT NULL AND started_at >= ?) "
        "ORDER BY archives.id, requests.offset",
        cutoff);
    while (rows.next()) {
        std::vector<Span>& spans = archives[rows.get<ArchiveId>(0)];
        const auto offset = rows.get<Bytes>(2);
        if (!spans.empty()) {
            spans.back().size = offset - spans.back().offset;
        }
        spans.push_back({offset, rows.get<Bytes>(1) - offset, rows.get<bool>(3)});
    }
    return archives;
}

/// Returns the archives that are no longer needed.
std::vector<ArchiveId> compact_archives(Workspace& workspace, Time cutoff) {
    workspace.archives().describe({{"software", fmt::format("amble/{}", version())},
                                   {"format", "WARC File Format 1.1"},
                                   {"description", "older records that amble prune kept"}},
                                  megabytes(1000));
    std::vector<ArchiveId> emptied;
    for (const auto& [archive, spans] : spans_of_old_archives(workspace.database(), cutoff)) {
        // A file that is gone was moved to other storage, and is not ours to change.
        if (!std::ranges::all_of(spans, &Span::is_kept) &&
            exists(workspace.archives().path_of(archive))) {
            for (const Span& span : spans) {
                if (span.is_kept) {
                    copy_records(workspace, {archive, span.offset, span.size});
                }
            }
            emptied.push_back(archive);
        }
    }
    return emptied;
}

}  // namespace

Pruned prune(Workspace& workspace, Time cutoff) {
    sql::Database& database = workspace.database();
    Pruned pruned{.archives_before = workspace.archives().total_size()};
    cutoff = aligned_to_a_run(database, cutoff);
    delete_old_rows(database, cutoff, pruned);
    mark_kept_records(database);

    const std::vector<ArchiveId> emptied = compact_archives(workspace, cutoff);
    if (!emptied.empty()) {
        point_rows_at_copies(database);
    }
    for (const ArchiveId archive : emptied) {
        set_archive_size(database, archive, {});
        // The requests of the records that were copied stay: the next prune finds them by those.
        database.run("DELETE FROM requests WHERE archive = ?", archive);
    }
    database.run("DELETE FROM requests WHERE started_at < ? AND archive IS NULL", cutoff);
    database.run_script("DROP TABLE kept");
    workspace.set_fact("pruned_before", std::max(cutoff, workspace.fact<Time>("pruned_before")));
    delete_emptied_archives(workspace);
    pruned.archives_after = workspace.archives().total_size();
    return pruned;
}

}  // namespace amble::watch
