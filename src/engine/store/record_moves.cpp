#include "engine/store/record_moves.hpp"

#include <fcntl.h>
#include <fmt/core.h>

namespace amble {
namespace {

constexpr sql::Literal create_moved =
    "CREATE TEMP TABLE IF NOT EXISTS moved (old_archive INTEGER, old_offset INTEGER, new_archive, "
    "new_offset, PRIMARY KEY (old_archive, old_offset)) WITHOUT ROWID";

}  // namespace

std::string read_records(Workspace& workspace, const ArchivePlace& place) {
    const Path path = workspace.archives().path_of(place.archive);
    std::string bytes = or_throw(File::open(path, O_RDONLY)).read_at(place.offset, place.size);
    if (size_of(bytes) != place.size) {
        throw Failure(cannot_do(fmt::format("{} has lost its end", path.string()),
                                "restore it from a backup"));
    }
    return bytes;
}

ArchivePlace append_records(Workspace& workspace, std::string_view members) {
    if (workspace.archives().needs_new_file()) {
        workspace.begin_new_archive(wall_time());
    }
    return workspace.archives().append(members);
}

void copy_records(Workspace& workspace, const ArchivePlace& place) {
    const ArchivePlace copy = append_records(workspace, read_records(workspace, place));
    workspace.database().run(create_moved);
    workspace.database().run("INSERT OR REPLACE INTO moved VALUES (?, ?, ?, ?)", place.archive,
                             place.offset, copy.archive, copy.offset);
}

std::vector<std::string> point_rows_at_copies(sql::Database& database) {
    // Asked of the schema, so that a table which is added later cannot be forgotten.
    auto tables = database.list<std::string>(
        "SELECT t.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c "
        "WHERE t.type = 'table' AND c.name = 'offset'");
    database.run(create_moved);
    for (const std::string& table : tables) {
        database.run_script(
            fmt::format("UPDATE {} SET archive = new_archive, offset = new_offset FROM moved "
                        "WHERE archive = old_archive AND offset = old_offset",
                        table));
    }
    database.run("DELETE FROM moved");
    return tables;
}

void delete_emptied_archives(Workspace& workspace) {
    workspace.commit();
    workspace.archives().close();
    workspace.archives().repair();
}

}  // namespace amble
