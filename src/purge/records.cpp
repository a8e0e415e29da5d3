#include "purge/records.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "base/decompress.hpp"
#include "base/text.hpp"

namespace amble::purge {
namespace {

/// The records of one request.
struct Exchange {
    Bytes offset;
    Bytes size;
    bool is_purged = false;
};

std::vector<ArchiveId> affected_archives(sql::Database& database) {
    std::vector<ArchiveId> archives;
    auto rows = database.query(
        "SELECT DISTINCT archive FROM requests "
        "WHERE archive NOT NULL AND url IN (SELECT url FROM purged) ORDER BY archive");
    while (rows.next()) {
        archives.push_back(rows.get<ArchiveId>(0));
    }
    return archives;
}

std::vector<Exchange> exchanges_in(sql::Database& database, ArchiveId archive) {
    const auto end = database.value<Bytes>("SELECT size FROM archives WHERE id = ?", archive);
    std::vector<Exchange> exchanges;
    auto rows = database.query(
        "SELECT offset, max(url IN (SELECT url FROM purged)) FROM requests WHERE archive = ? "
        "GROUP BY offset ORDER BY offset",
        archive);
    while (rows.next()) {
        const auto offset = rows.get<Bytes>(0);
        if (!exchanges.empty()) {
            exchanges.back().size = offset - exchanges.back().offset;
        }
        exchanges.push_back({offset, end - offset, rows.get<bool>(1)});
    }
    return exchanges;
}

/// The fields of the warcinfo record that an archive begins with, which say who made it.
std::vector<Header> warcinfo_in(const File& file, Bytes size) {
    const Decompressed record = decompress(Codec::gzip, file.read_at({}, size), megabytes(1));
    std::string_view block = record.data;
    while (!take_line(block).empty()) {
    }
    std::vector<Header> fields;
    for (const std::string_view line : split(block, "\r\n")) {
        const auto [name, value] = split_once(line, ':');
        fields.push_back({std::string(name), std::string(trim(value))});
    }
    return fields;
}

/// Notes in the table `moved` where each record that is kept now lies.
void copy_the_rest(Workspace& workspace, const Path& path, const std::vector<Exchange>& exchanges) {
    const File file = or_throw(File::open(path, O_RDONLY));
    Archives& archives = workspace.archives();
    archives.describe(warcinfo_in(file, exchanges.front().offset), Bytes::unlimited());
    for (const Exchange& exchange : exchanges) {
        if (exchange.is_purged) {
            continue;
        }
        const std::string members = file.read_at(exchange.offset, exchange.size);
        if (size_of(members) != exchange.size) {
            throw Failure(cannot_do(fmt::format("{} has lost its end", path.string()),
                                    "restore it from a backup"));
        }
        if (archives.needs_new_file()) {
            workspace.begin_new_archive(wall_time());
        }
        const ArchivePlace place = archives.append(members);
        workspace.database().run("INSERT INTO moved VALUES (?, ?, ?)", exchange.offset,
                                 place.archive, place.offset);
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

}  // namespace

void delete_records(Workspace& workspace, Purged& purged) {
    sql::Database& database = workspace.database();
    database.run_script(
        "CREATE TEMP TABLE moved (old_offset INTEGER PRIMARY KEY, new_archive, new_offset)");
    const std::uint64_t archived_before = archived_pages(database);
    for (const ArchiveId archive : affected_archives(database)) {
        const Path path = workspace.archives().path_of(archive);
        if (!exists(path)) {
            purged.warnings.push_back(fmt::format(
                "{} has records to delete, but was moved away; bring it back, and purge again",
                path.string()));
            continue;
        }
        const std::vector<Exchange> exchanges = exchanges_in(database, archive);
        copy_the_rest(workspace, path, exchanges);
        point_rows_away_from(database, archive);
        database.run("UPDATE archives SET size = 0 WHERE id = ?", archive);
        workspace.commit();
        workspace.archives().close();
        // This deletes the file whose length is now 0, as the next run would after a crash.
        workspace.archives().repair();
        for (const Exchange& exchange : exchanges) {
            purged.responses += exchange.is_purged ? 1 : 0;
        }
    }
    if (const std::uint64_t lost = archived_before - archived_pages(database); lost > 0) {
        purged.warnings.push_back(
            fmt::format("{} of other sites had the very same body, and so lost the one copy of it; "
                        "`amble crawl --refresh` fetches it from them",
                        counted(lost, "page")));
    }
}

}  // namespace amble::purge
