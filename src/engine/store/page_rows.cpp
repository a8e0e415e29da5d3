#include "engine/store/page_rows.hpp"

#include "base/decompress.hpp"
#include "base/hash.hpp"
#include "engine/gate/outcome.hpp"
#include "formats/url/url.hpp"

namespace amble {

void describe_answer(sql::Columns& column, PageRow& page) {
    using enum sql::Text;
    column("status", page.status);
    column("error", page.error, null_if_empty);
    column("content_type", page.content_type, null_if_empty);
    column("title", page.title, null_if_empty);
    column("truncated", page.truncated);
    column("fetched_at", page.fetched_at);
    column("redirect_to", page.redirect_to, null_if_empty);
    column("nofollow", page.nofollow);
    column("wishes", page.preferences);
    column("etag", page.notes.etag, raw_or_null);
    column("last_modified", page.notes.last_modified, raw_or_null);
    column("bytes", page.bytes);
    column("was_rendered", page.notes.was_rendered);
    column("shortfall", page.notes.shortfall);
    column("cut_at", page.notes.cut_at);
    if (!column.in_cluster()) {
        column("body", page.notes.body);
        column("likeness", page.notes.likeness);
        column.group(page.place, describe_place);
    }
}

const sql::Table<PageRow> pages_table("pages", [](sql::Columns& column, PageRow& page) {
    if (!column.in_cluster()) {
        column.read_only("id", page.id);
        column("site", page.site);
    }
    column("url", page.url);
    column("is_asset", page.is_asset);
    column("is_linked", page.is_linked);
    column("depth", page.depth);
    column("bot_check", page.bot_check);
    column("unfinished", page.unfinished);
    column("withheld", page.withheld);
    column("revisits", page.notes.revisits);
    column("changes", page.notes.changes);
    column("trap", page.notes.trap);
    describe_answer(column, page);
});

UrlKey key_of(std::string_view url) {
    return {url.contains('%') ? hash64(normal_href(url)) : hash64(url)};
}

bool may_yet_succeed(const PageRow& page) {
    return is_failure(page.status) || page.bot_check || (page.truncated && !page.error.empty());
}

PageId save_page(sql::Database& database, const PageRow& page) {
    const UrlKey key = key_of(page.url);
    const auto insert = [&](std::optional<PageId> id) {
        const std::int64_t before = database.rows_written();
        pages_table.write(database,
                          "INSERT INTO pages (id, key, {columns}) VALUES ($1, $2, {values}) "
                          "ON CONFLICT (key) DO NOTHING",
                          page, id, key);
        return database.rows_written() != before;
    };
    // Most pages are new, and so need no look-up.
    if (!insert(std::nullopt)) {
        const auto id = find_page_id(database, key);
        database.run("DELETE FROM pages WHERE id = ?", id);
        database.run("DELETE FROM links WHERE page = ?", id);
        database.run("DELETE FROM good_copies WHERE page = ?", id);
        insert(id);
    }
    return {database.last_row_id()};
}

void mark_unfinished(sql::Database& database, UrlKey key) {
    database.run("UPDATE pages SET unfinished = 1 WHERE key = ?", key);
}

void set_depth(sql::Database& database, PageId page, int depth) {
    database.run("UPDATE pages SET depth = $1 WHERE id = $2 AND depth != $1", depth, page);
}

void delete_pages(sql::Database& database) {
    database.run_script("DELETE FROM pages; DELETE FROM links; DELETE FROM good_copies");
}

bool has_pages(sql::Database& database) {
    return database.value<bool>("SELECT EXISTS (SELECT 1 FROM pages)");
}

std::optional<PageId> find_page_id(sql::Database& database, UrlKey key) {
    return database.value<std::optional<PageId>>("SELECT id FROM pages WHERE key = ?", key);
}

std::string url_of_page(sql::Connection& database, PageId page) {
    return database.value<std::string>("SELECT url FROM pages WHERE id = ?", page);
}

std::optional<PageRow> find_page(sql::Database& database, UrlKey key) {
    return pages_table.find(database, "SELECT {columns} FROM pages WHERE key = $1", key);
}

std::optional<PageRow> find_page(sql::Database& database, PageId id) {
    return pages_table.find(database, "SELECT {columns} FROM pages WHERE id = $1", id);
}

void each_page(sql::Database& database, const std::function<void(const PageRow&)>& visit) {
    pages_table.each(database, "SELECT {columns} FROM pages ORDER BY id", visit);
}

void save_links(sql::Database& database, PageId page, std::string_view packed) {
    database.run("INSERT OR REPLACE INTO links VALUES (?, ?)", page, sql::Blob{packed});
}

std::string load_links(sql::Database& database, PageId page) {
    return database.value<std::string>("SELECT packed FROM links WHERE page = ?", page);
}

void set_shortfall(sql::Database& database, PageId page, Shortfall shortfall) {
    database.run("UPDATE pages SET shortfall = ? WHERE id = ?", shortfall, page);
}

void save_rendering(sql::Database& database, PageId page, std::string_view gzipped_html) {
    if (gzipped_html.empty()) {
        database.run("DELETE FROM renderings WHERE page = ?", page);
    } else {
        database.run("INSERT OR REPLACE INTO renderings (page, html) VALUES (?, ?)", page,
                     sql::Blob{gzipped_html});
    }
}

std::optional<std::string> load_rendering(sql::Database& database, PageId page) {
    auto row = database.query("SELECT html FROM renderings WHERE page = ?", page);
    if (!row.next()) {
        return std::nullopt;
    }
    return decompress(Codec::gzip, row.get<std::string_view>(0), Bytes::unlimited()).data;
}

}  // namespace amble
