#include "tools/purge/exchanges.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "base/text.hpp"

namespace amble::purge {

std::vector<Exchange> exchanges_in(sql::Database& database, ArchiveId archive) {
    const auto end = database.value<Bytes>("SELECT size FROM archives WHERE id = ?", archive);
    std::vector<Exchange> exchanges;
    auto rows = database.query(
        "SELECT offset, url IN (SELECT url FROM purged) FROM requests WHERE archive = ?1 "
        "UNION ALL SELECT offset, TRUE FROM superseded WHERE archive = ?1 ORDER BY offset",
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

std::string read_whole(const Path& archive, Bytes offset, Bytes size) {
    std::string bytes = or_throw(File::open(archive, O_RDONLY)).read_at(offset, size);
    if (size_of(bytes) != size) {
        throw Failure(cannot_do(fmt::format("{} has lost its end", archive.string()),
                                "restore it from a backup"));
    }
    return bytes;
}

void describe_like(Workspace& workspace, ArchiveId archive) {
    const Path path = workspace.archives().path_of(archive);
    const auto warcinfo = warc::RecordReader(path, {{}, Bytes{file_size(path)}}).read();
    std::vector<Header> fields;
    for (const std::string_view line :
         split(warcinfo ? std::string_view(warcinfo->block) : "", "\r\n")) {
        const auto [name, value] = split_once(line, ':');
        const bool is_start = name == warc::info::start || name == warc::info::seed;
        // A start that was purged is not passed on.
        if (!is_start || workspace.database().value<bool>(
                             "SELECT EXISTS (SELECT 1 FROM starts WHERE url = ?)", trim(value))) {
            fields.push_back({std::string(name), std::string(trim(value))});
        }
    }
    workspace.archives().describe(std::move(fields), Bytes::unlimited());
}

ArchivePlace append_records(Workspace& workspace, std::string_view members) {
    if (workspace.archives().needs_new_file()) {
        workspace.begin_new_archive(wall_time());
    }
    return workspace.archives().append(members);
}

}  // namespace amble::purge
