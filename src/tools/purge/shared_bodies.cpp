#include "tools/purge/shared_bodies.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/decompress.hpp"
#include "base/text.hpp"
#include "engine/store/page_rows.hpp"
#include "engine/store/request_log.hpp"
#include "engine/warc/digest.hpp"
#include "engine/warc/gzip_member.hpp"
#include "tools/purge/exchanges.hpp"

namespace amble::purge {
namespace {

constexpr std::string_view blank_line = "\r\n\r\n";

/// A request for a page whose body lies in a purged record.
struct Borrowing {
    PageId page;
    RequestId request;
    ArchivePlace own;
    ArchivePlace body;
    bool is_of_good_copy = false;
};

/// A WARC record, split.
struct Record {
    std::string head;
    std::string block;

    std::string_view field(std::string_view name) const {
        for (const std::string_view line : split(head, "\r\n")) {
            if (const auto [key, value] = split_once(line, ':'); key == name) {
                return trim(value);
            }
        }
        return {};
    }
};

std::vector<Borrowing> find_borrowings(sql::Database& database) {
    std::vector<Borrowing> borrowings;
    auto rows = database.query(
        "WITH copies AS (SELECT id, url, status, archive, offset, size, 0 AS is_good FROM pages "
        "UNION ALL SELECT id, url, g.status, g.archive, g.offset, g.size, 1 "
        "FROM good_copies AS g JOIN pages ON id = page), "
        "borrowers AS MATERIALIZED (SELECT * FROM copies WHERE (archive, offset) IN "
        "(SELECT archive, offset FROM requests WHERE url IN (SELECT url FROM purged))) "
        "SELECT b.id, r.id, r.archive, r.offset, r.size, b.archive, b.offset, b.size, is_good "
        "FROM requests AS r JOIN borrowers AS b USING (url, status) "
        "WHERE r.archive NOT NULL ORDER BY r.archive, r.offset");
    while (rows.next()) {
        borrowings.push_back({rows.get<PageId>(0), rows.get<RequestId>(1),
                              archive_place_at(rows, 2).value(), archive_place_at(rows, 5).value(),
                              rows.get<bool>(8)});
    }
    return borrowings;
}

/// Empty if the archive was moved away, or is damaged there.
Record record_at(Workspace& workspace, const ArchivePlace& place) {
    const Path path = workspace.archives().path_of(place.archive);
    const Decompressed whole = decompress(
        Codec::gzip, exists(path) ? read_records(workspace, place) : "", Bytes::unlimited());
    const std::size_t head_size = whole.data.find(blank_line);
    if (whole.end != DecodeEnd::complete || head_size == std::string::npos) {
        return {};
    }
    const std::string_view rest =
        std::string_view(whole.data).substr(head_size + blank_line.size());
    return {whole.data.substr(0, head_size),
            std::string(rest.substr(0, rest.size() - blank_line.size()))};
}

/// The gzip member that `revisit` would have been, had it held its body.
std::string as_response(const Record& revisit, const Record& original) {
    std::string_view body = original.block;
    while (!take_line(body).empty()) {
    }
    std::string head;
    for (const std::string_view line : split(revisit.head, "\r\n")) {
        const std::string_view name = split_once(line, ':').first;
        if (name != "WARC-Type" && name != "WARC-Profile" && name != "WARC-Block-Digest" &&
            name != "Content-Length" && name != "WARC-Truncated" &&
            !name.starts_with("WARC-Refers-To")) {
            head.append(line).append("\r\n");
        }
    }
    head +=
        fmt::format("WARC-Type: response\r\nWARC-Block-Digest: {}\r\nContent-Length: {}\r\n\r\n",
                    warc::digest({revisit.block, body}), revisit.block.size() + body.size());
    std::string member;
    warc::append_gzip_member(member, {head, revisit.block, body, blank_line});
    return member;
}

void rescue(Workspace& workspace, const Borrowing& borrowing, const Exchange& exchange) {
    Archives& archives = workspace.archives();
    const ArchivePlace& own = borrowing.own;
    const Record revisit = record_at(workspace, own);
    const Record original = record_at(workspace, borrowing.body);
    if (revisit.field("WARC-Type") != "revisit" ||
        revisit.field("WARC-Payload-Digest") != original.field("WARC-Payload-Digest")) {
        return;
    }
    if (archives.needs_new_file()) {
        describe_like(workspace, own.archive);
    }
    const ArchivePlace place = append_records(workspace, as_response(revisit, original));
    // Its request record follows it.
    archives.append(
        read_records(workspace, {own.archive, own.offset + own.size, exchange.size - own.size}));

    sql::Database& database = workspace.database();
    database.run("UPDATE requests SET archive = ?, offset = ?, size = ? WHERE id = ?",
                 place.archive, place.offset, place.size, borrowing.request);
    if (borrowing.is_of_good_copy) {
        database.run("UPDATE good_copies SET archive = ?, offset = ?, size = ? WHERE page = ?",
                     place.archive, place.offset, place.size, borrowing.page);
    } else {
        database.run("UPDATE pages SET archive = ?, offset = ?, size = ? WHERE id = ?",
                     place.archive, place.offset, place.size, borrowing.page);
    }
    database.run("INSERT INTO superseded VALUES (?, ?)", own.archive, own.offset);
}

}  // namespace

void rescue_shared_bodies(Workspace& workspace) {
    sql::Database& database = workspace.database();
    database.run_script("CREATE TEMP TABLE superseded (archive INTEGER, offset INTEGER)");
    std::optional<ArchiveId> archive;
    std::vector<Exchange> exchanges;
    for (const Borrowing& borrowing : find_borrowings(database)) {
        if (std::exchange(archive, borrowing.own.archive) != borrowing.own.archive) {
            exchanges = exchanges_in(database, *archive);
        }
        rescue(workspace, borrowing,
               *std::ranges::lower_bound(exchanges, borrowing.own.offset, {}, &Exchange::offset));
    }
    workspace.commit();
    workspace.archives().close();
}

}  // namespace amble::purge
