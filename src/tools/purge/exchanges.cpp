#include "tools/purge/exchanges.hpp"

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

}  // namespace amble::purge
