#include "tools/purge/records.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "tools/purge/exchanges.hpp"
#include "tools/purge/shared_bodies.hpp"

namespace amble::purge {
namespace {

std::vector<ArchiveId> affected_archives(sql::Database& database) {
    return database.list<ArchiveId>(
        "SELECT archive FROM requests WHERE archive NOT NULL AND url IN (SELECT url FROM purged) "
        "UNION SELECT archive FROM superseded ORDER BY archive");
}

void copy_the_rest(Workspace& workspace, ArchiveId archive) {
    describe_like(workspace, archive);
    for (const Exchange& exchange : exchanges_in(workspace.database(), archive)) {
        if (!exchange.is_dropped) {
            copy_records(workspace, {archive, exchange.offset, exchange.size});
        }
    }
}

void point_rows_away_from(sql::Database& database, ArchiveId archive) {
    for (const std::string& table : point_rows_at_copies(database)) {
        // What is left points at a purged record. Only these two rows mean something without one.
        const bool stays = table == "requests" || table == "pages";
        database.run_script(
            stays ? fmt::format("UPDATE {} SET archive = NULL, offset = NULL, size = NULL "
                                "WHERE archive = {}",
                                table, archive.value)
                  : fmt::format("DELETE FROM {} WHERE archive = {}", table, archive.value));
    }
}

std::uint64_t archived_pages(sql::Database& database) {
    return database.value<std::uint64_t>("SELECT count(archive) FROM pages");
}

std::uint64_t archived_responses(sql::Database& database) {
    return database.value<std::uint64_t>(
        "SELECT count(archive) FROM requests WHERE status NOT NULL");
}

}  // namespace

void delete_records(Workspace& workspace, Purged& purged) {
    sql::Database& database = workspace.database();
    const std::uint64_t pages_before = archived_pages(database);
    const std::uint64_t responses_before = archived_responses(database);
    rescue_shared_bodies(workspace);
    for (const ArchiveId archive : affected_archives(database)) {
        const Path path = workspace.archives().path_of(archive);
        if (!exists(path)) {
            purged.warnings.push_back(fmt::format(
                "{} has records to delete, but was moved away; bring it back, and purge again",
                path.string()));
            continue;
        }
        copy_the_rest(workspace, archive);
        point_rows_away_from(database, archive);
        set_archive_size(database, archive, {});
        delete_emptied_archives(workspace);
    }
    purged.responses = responses_before - archived_responses(database);
    if (const std::uint64_t lost = pages_before - archived_pages(database); lost > 0) {
        purged.warnings.push_back(
            fmt::format("{} of other sites shared a body with it, and could not be given a copy; "
                        "`amble crawl --refresh` fetches it from them",
                        counted(lost, "page")));
    }
}

}  // namespace amble::purge
