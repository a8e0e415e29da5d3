#include "engine/store/placed_rows.hpp"

namespace amble {
namespace {

/// A watched page without a copy is read again as if for its baseline, so that no change is
/// reported.
constexpr std::string_view forget_lost_places = R"(
    UPDATE requests SET (archive, offset, size) = (NULL, NULL, NULL) WHERE (archive, offset) IN lost;
    UPDATE pages SET (archive, offset, size, body) = (NULL, NULL, NULL, NULL)
        WHERE (archive, offset) IN lost;
    UPDATE watched SET (archive, offset, size, read_at, tried_visit) = (NULL, NULL, NULL, NULL, NULL),
        state = iif(state = 2, 0, state) WHERE (archive, offset) IN lost;
    UPDATE sitemaps SET (archive, offset, size) = (NULL, NULL, NULL) WHERE (archive, offset) IN lost;
    DELETE FROM good_copies WHERE (archive, offset) IN lost;
    DELETE FROM versions WHERE (archive, offset) IN lost;
    DELETE FROM revisited WHERE (archive, offset) IN lost;
    DELETE FROM page_copies WHERE (archive, offset) IN lost;
    DELETE FROM receipts WHERE (archive, offset) IN lost;
    DROP TABLE lost;
)";

}  // namespace

void each_placed_row(sql::Database& database, const std::function<void(const PlacedRow&)>& visit) {
    auto rows = database.query(R"(
        SELECT * FROM (
            SELECT archive, offset, size, url, '', TRUE FROM requests
            UNION ALL SELECT archive, offset, size, pages.url, digest, FALSE
                FROM pages LEFT JOIN bodies ON bodies.id = body
            UNION ALL SELECT archive, offset, size, '', digest, FALSE
                FROM good_copies LEFT JOIN bodies ON bodies.id = body
            UNION ALL SELECT archive, offset, size, url, digest, FALSE FROM watched
            UNION ALL SELECT archive, offset, size, url, digest, FALSE FROM sitemaps
            UNION ALL SELECT archive, offset, size, '', '', FALSE FROM versions
            UNION ALL SELECT archive, offset, size, '', payload_digest, FALSE FROM page_copies
            UNION ALL SELECT archive, offset, size, '', '', FALSE FROM receipts)
        WHERE archive NOT NULL)");
    for (PlacedRow row; rows.next();) {
        rows.read(row.place.archive, row.place.offset, row.place.size, row.url, row.digest,
                  row.is_request);
        visit(row);
    }
}

std::vector<std::string> bodies_without_a_page(sql::Database& database) {
    std::vector<std::string> urls;
    auto rows = database.query(
        "SELECT requests.url FROM bodies JOIN requests ON requests.id = request WHERE archive NOT "
        "NULL");
    while (rows.next()) {
        if (const auto url = rows.get<std::string_view>(0); !find_page_id(database, key_of(url))) {
            urls.emplace_back(url);
        }
    }
    return urls;
}

std::vector<PageId> forget_records(sql::Database& database,
                                   const std::function<bool(const ArchivePlace&)>& is_lost) {
    database.run_script("CREATE TEMP TABLE lost (archive, offset, PRIMARY KEY (archive, offset))");
    each_placed_row(database, [&](const PlacedRow& row) {
        if (is_lost(row.place)) {
            database.run("INSERT OR IGNORE INTO lost VALUES (?, ?)", row.place.archive,
                         row.place.offset);
        }
    });
    auto pages = database.list<PageId>("SELECT id FROM pages WHERE (archive, offset) IN lost");
    database.run_script(std::string(forget_lost_places));
    return pages;
}

}  // namespace amble
