#include "tools/purge/records.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "tools/purge/exchanges.hpp"
#include "tools/purge/shared_bodies.hpp"

namespace amble::purge {
namespace {

std::vector<ArchiveId> affected_archives(sql::Database& database) {
    std::vector<ArchiveId> archives;
    auto rows = database.query(
        "SELECT archive FROM requests WHERE archive NOT NULL AND url IN (SELECT url FROM purged) "
        "UNION SELECT archive FROM superseded ORDER BY archive");
    while (rows.next()) {
        archives.push_back(rows.get<ArchiveId>(0));
    }
    return archives;
}

/// Notes in the table `moved` where each record that is kept now lies.
void copy_the_rest(Workspace& workspace, ArchiveId archive) {
    const Path path = workspace.archives().path_of(archive);
    describe_like(workspace, archive);
    for (const Exchange& exchange : exchanges_in(workspace.database(), archive)) {
        if (!exchange.is_dropped) {
            const ArchivePlace place =
                append_records(workspace, read_whole(path, exchange.offset, exchange.size));
            workspace.database().run("INSERT INTO moved VALUES (?, ?, ?)", exchange.offset,
                                     place.archive, place.offset);
        }
    }
}

/// Asked of the schema, so that a table which is added later cannot be forgotten.
std::vector<std::string> tables_with_places(sql::Database& database) {
    std::vector<std::string> tables;
    auto rows = database.query(
        "SELECT tables.name FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS "
        "columns "
        "WHERE tables.type = 'table' AND columns.name = 'offset'");
    while (rows.next()) {
        tables.push_back(rows.get<std::string>(0));
    }
    return tables;
}

void point_rows_away_from(sql::Database& database, ArchiveId archive) {
    for (const std::string& table : tables_with_places(database)) {
        database.run_script(
            fmt::format("UPDATE {0} SET archive = new_archive, offset = new_offset FROM moved "
                        "WHERE archive = {1} AND offset = old_offset",
                        table, archive.value));
        // What is left points at a purged record. Only these two rows mean something without one.
        const bool stays = table == "requests" || table == "pages";
        database.run_script(
            stays ? fmt::format("UPDATE {} SET archive = NULL, offset = NULL, size = NULL "
                                "WHERE archive = {}",
                                table, archive.value)
                  : fmt::format("DELETE FROM {} WHERE archive = {}", table, archive.value));
    }
    database.run("DELETE FROM moved");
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
    database.run_script(
        "CREATE TEMP TABLE moved (old_offset INTEGER PRIMARY KEY, new_archive, new_offset)");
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
        workspace.commit();
        workspace.archives().close();
        // This deletes the file whose length is now 0, as the next run would after a crash.
        workspace.archives().repair();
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
