#include "engine/store/page_rows.hpp"

#include "base/decompress.hpp"
#include "base/hash.hpp"
#include "engine/gate/outcome.hpp"

// A macro, since SQL must be a literal.
#define PAGE_COLUMNS                                                                   \
    "site, url, is_asset, status, error, content_type, title, truncated, fetched_at, " \
    "depth, redirect_to, bot_check, nofollow, unfinished, archive, offset, size, "     \
    "wishes, withheld, body, etag, last_modified, revisits, changes, likeness, trap"

namespace amble {
namespace {

void read_page_row(const sql::Query& row, PageRow& page) {
    row.read(page.id, page.site, page.url, page.is_asset, page.status, page.error,
             page.content_type, page.title, page.truncated, page.fetched_at, page.depth,
             page.redirect_to, page.bot_check, page.nofollow, page.unfinished);
    page.place = archive_place_at(row, 15);
    CrawlNotes& notes = page.notes;
    row.read_from(18, page.preferences, page.withheld, notes.body, notes.etag, notes.last_modified,
                  notes.revisits, notes.changes, notes.likeness, notes.trap);
}

std::optional<PageRow> first_page_row(sql::Query& rows) {
    std::optional<PageRow> page;
    if (rows.next()) {
        read_page_row(rows, page.emplace());
    }
    return page;
}

}  // namespace

UrlKey key_of(std::string_view url) {
    return {hash64(url)};
}

bool may_yet_succeed(const PageRow& page) {
    return is_failure(page.status) || page.bot_check || (page.truncated && !page.error.empty());
}

PageId save_page(sql::Database& database, const PageRow& page) {
    const UrlKey key = key_of(page.url);
    const auto id =
        database.value<std::optional<PageId>>("SELECT id FROM pages WHERE key = ?", key);
    if (id) {
        database.run("DELETE FROM pages WHERE id = ?", id);
        database.run("DELETE FROM links WHERE page = ?", id);
        database.run("DELETE FROM good_copies WHERE page = ?", id);
    }
    const PlaceColumns place(page.place);
    const CrawlNotes& notes = page.notes;
    database.run("INSERT INTO pages (id, key, " PAGE_COLUMNS
                 ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
                 "?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 id, key, page.site, page.url, page.is_asset, page.status, sql::or_null(page.error),
                 sql::or_null(page.content_type), sql::or_null(page.title), page.truncated,
                 page.fetched_at, page.depth, sql::or_null(page.redirect_to), page.bot_check,
                 page.nofollow, page.unfinished, place.archive, place.offset, place.size,
                 page.preferences, page.withheld, notes.body, sql::or_null(notes.etag),
                 sql::or_null(notes.last_modified), notes.revisits, notes.changes, notes.likeness,
                 notes.trap);
    return {database.last_row_id()};
}

void mark_unfinished(sql::Database& database, UrlKey key) {
    database.run("UPDATE pages SET unfinished = 1 WHERE key = ?", key);
}

std::optional<PageRow> find_page(sql::Database& database, UrlKey key) {
    auto rows = database.query("SELECT id, " PAGE_COLUMNS " FROM pages WHERE key = ?", key);
    return first_page_row(rows);
}

std::optional<PageRow> find_page(sql::Database& database, PageId id) {
    auto rows = database.query("SELECT id, " PAGE_COLUMNS " FROM pages WHERE id = ?", id);
    return first_page_row(rows);
}

void each_page(sql::Database& database, const std::function<void(const PageRow&)>& visit) {
    auto rows = database.query("SELECT id, " PAGE_COLUMNS " FROM pages ORDER BY id");
    for (PageRow page; rows.next();) {
        read_page_row(rows, page);
        visit(page);
    }
}

void save_links(sql::Database& database, PageId page, std::string_view packed) {
    database.run("INSERT OR REPLACE INTO links VALUES (?, ?)", page, sql::Blob{packed});
}

std::string load_links(sql::Database& database, PageId page) {
    return database.value<std::string>("SELECT packed FROM links WHERE page = ?", page);
}

std::optional<std::string> load_rendering(sql::Database& database, PageId page) {
    auto row = database.query("SELECT html FROM renderings WHERE page = ?", page);
    if (!row.next()) {
        return std::nullopt;
    }
    return decompress(Codec::gzip, row.get<std::string_view>(0), Bytes::unlimited()).data;
}

}  // namespace amble
