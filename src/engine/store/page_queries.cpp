#include "engine/store/page_queries.hpp"

#include <unicode/uchar.h>

#include "base/utf8.hpp"
#include "formats/url/url.hpp"

// Where the archives lie. A macro, since SQL must be a literal.
#define WITH_FILES                                                                    \
    "LEFT JOIN (SELECT a.id AS file_id, machine, folder, name FROM amble.archives a " \
    "LEFT JOIN amble.workspaces w ON w.id = workspace) files ON file_id = copy_archive "

namespace amble {
namespace {

const sql::Table<LocatedPage> located_pages("pages", [](sql::Columns& column, LocatedPage& row) {
    pages_table.describe(column, row.page);
    if (column.in_cluster()) {
        column("machine", row.machine);
        column("folder", row.folder);
        column("name", row.file);
        column("copy_offset", row.offset);
        column("copy_size", row.size);
    }
});

const sql::Table<LinkingPage> linking_pages("links", [](sql::Columns& column, LinkingPage& page) {
    if (!column.in_cluster()) {
        column("page", page.id);
    }
    column("url", page.url);
    column("fetched_at", page.fetched_at);
    column("nofollow", page.nofollow);
    column(column.in_cluster() ? "links" : "packed", page.packed);
});

/// A pattern for text that holds `words`. SQLite's own `lower` and LIKE know only ASCII's cases.
std::string glob_in_any_case(std::string_view words) {
    constexpr std::size_t longest_filter = 2000;
    std::string pattern = "*";
    for (words = words.substr(0, longest_filter); !words.empty();) {
        const auto character = static_cast<UChar32>(take_code_point(words));
        const bool needs_set =
            u_isalpha(character) != 0 || character == '*' || character == '?' || character == '[';
        pattern += needs_set ? "[" : "";
        append_utf8(pattern, static_cast<char32_t>(character));
        if (needs_set) {
            append_utf8(pattern, static_cast<char32_t>(u_tolower(character)));
            append_utf8(pattern, static_cast<char32_t>(u_toupper(character)));
            pattern += ']';
        }
    }
    return pattern + "*";
}

/// If a cluster has too many pages to search, narrows it to the site that a filter such as
/// "example.com/docs" names. Gives nothing for all sites.
std::optional<SiteKeys> sites_to_search(sql::Connection& database, const std::string& filter,
                                        ListedRows<PageRow>& listed) {
    listed.searched_of = static_cast<std::int64_t>(count_pages(database));
    const auto url = Url::parse(filter.contains("://") ? filter : "http://" + filter);
    if (listed.searched_of <= ListRequest::most_searched || !url) {
        return std::nullopt;
    }
    const SiteKeys sites = possible_sites(url->host());
    const auto pages = database.value<std::optional<std::int64_t>>(
        "SELECT sum(pages)::bigint FROM amble.sites WHERE id = ANY ($1)", sites);
    listed.is_of_one_site = pages.has_value();
    listed.searched_of = pages.value_or(listed.searched_of);
    return pages ? std::optional(sites) : std::nullopt;
}

}  // namespace

void each_located_page(sql::Connection& database, bool assets,
                       const std::function<void(const LocatedPage&)>& visit) {
    located_pages.each(
        database,
        {"SELECT {columns} FROM pages WHERE is_asset = $1 ORDER BY id",
         "SELECT {columns} FROM (SELECT p.*, coalesce(g.archive, p.archive) AS copy_archive, "
         "  coalesce(g.archive_offset, p.archive_offset) AS copy_offset, "
         "  coalesce(g.archive_size, p.archive_size) AS copy_size "
         "  FROM amble.pages p LEFT JOIN amble.good_copies g USING (site, key)) pages " WITH_FILES
         "WHERE is_asset = $1"},
        visit, assets);
}

std::optional<PageRow> find_page_at(sql::Connection& database, std::string_view url) {
    return pages_table.find(
        database,
        {"SELECT {columns} FROM pages WHERE key = $1",
         "SELECT {columns} FROM amble.pages WHERE key = $1 AND site = ANY ($2)"},
        key_of(url), possible_sites(url));
}

std::optional<LocatedPage> locate_best_copy(sql::Connection& database, std::string_view url) {
    return located_pages.find(
        database,
        "SELECT {columns} FROM (SELECT *, archive AS copy_archive, archive_offset AS copy_offset, "
        "  archive_size AS copy_size FROM (SELECT *, 0 AS rank FROM amble.good_copies "
        "  UNION ALL SELECT *, 1 FROM amble.pages) both_tables) copies " WITH_FILES
        "WHERE key = $1 AND site = ANY ($2) ORDER BY rank LIMIT 1",
        key_of(url), possible_sites(url));
}

void each_page_state(sql::Connection& database,
                     const std::function<void(const PageRow&, const std::string&)>& visit) {
    PageRow page;
    std::string redirect_to;
    database.each_row(
        pages_table.fill(
            {"SELECT iif(page IS NULL, redirect_to, led_to), {columns} FROM pages LEFT JOIN "
             "(SELECT page, redirect_to AS led_to FROM good_copies) ON page = id ORDER BY id",
             "SELECT CASE WHEN is_kept THEN led_to ELSE redirect_to END, {columns} FROM "
             "amble.pages "
             "LEFT JOIN (SELECT site, key, true AS is_kept, redirect_to AS led_to "
             "FROM amble.good_copies) g USING (site, key)"}),
        [&](const sql::Row& row) {
            row.read(redirect_to);
            pages_table.read(row, page, 1);
            visit(page, redirect_to);
        });
}

ListedRows<PageRow> list_pages(sql::Connection& database, const ListRequest& listing,
                               PageChoice choice) {
    ListedRows<PageRow> listed;
    const bool is_cluster = database.is_cluster();
    const auto sites =
        is_cluster ? sites_to_search(database, listing.filter, listed) : std::nullopt;
    const bool sorts = !is_cluster && database.value<std::int64_t>("SELECT max(id) FROM pages") <=
                                          ListRequest::most_searched;
    listed.rows = pages_table.all(
        database,
        {"SELECT {columns} FROM (SELECT * FROM (SELECT * FROM pages "
         "  WHERE iif($7, is_asset AND is_linked, NOT is_asset) AND (url GLOB $1 OR title GLOB $1) "
         "  AND (NOT $2 OR status IS NULL OR status >= 400) "
         "  ORDER BY id LIMIT iif($8, -1, $3 + $4)) "
         "ORDER BY iif($8, url, '') COLLATE naturally, id LIMIT $3 OFFSET $4)",
         "SELECT * FROM (SELECT {columns} FROM amble.pages "
         "  WHERE CASE WHEN $7 THEN is_asset AND is_linked ELSE NOT is_asset END "
         "  AND ($5::bigint[] IS NULL OR site = ANY ($5)) LIMIT $6) some_pages "
         "WHERE (strpos(lower(url), lower($1)) > 0 OR strpos(lower(title), lower($1)) > 0) "
         "AND (NOT $2 OR status IS NULL OR status >= 400) "
         "ORDER BY CASE WHEN $8 THEN url END, fetched_at, url LIMIT $3 OFFSET $4"},
        is_cluster ? listing.filter : glob_in_any_case(listing.filter),
        choice == PageChoice::failed_pages, listing.most, listing.offset, sites,
        ListRequest::most_searched, choice == PageChoice::documents, sorts);
    return listed;
}

std::uint64_t count_failed_pages(sql::Database& database) {
    return database.value<std::uint64_t>(
        "SELECT count(*) FROM pages WHERE NOT is_asset AND (status IS NULL OR status >= 400)");
}

std::uint64_t count_pages(sql::Connection& database) {
    return database.value<std::uint64_t>({"SELECT count(*) FROM pages WHERE NOT is_asset",
                                          "SELECT sum(pages)::bigint FROM amble.workers"});
}

bool has_pages_of(sql::Connection& database, std::string_view site) {
    return database.value<bool>(
        {"SELECT 1 FROM pages JOIN sites ON sites.id = site WHERE name = $1 AND NOT is_asset",
         "SELECT true FROM amble.pages JOIN amble.sites ON id = site "
         "WHERE site = $2 AND name = $1 AND NOT is_asset LIMIT 1"},
        site, site_key(site));
}

StringMap<std::string> load_redirectors(sql::Connection& database, std::string_view text,
                                        const std::optional<SiteKeys>& sites) {
    StringMap<std::string> pages;
    database.each_row(
        {"SELECT redirect_to, url FROM pages WHERE instr(redirect_to, $1)",
         "SELECT redirect_to, url FROM amble.pages WHERE strpos(redirect_to, $1) > 0 "
         "AND ($2::bigint[] IS NULL OR site = ANY ($2)) ORDER BY fetched_at"},
        [&](const sql::Row& row) {
            pages.emplace(row.get<std::string>(0), row.get<std::string>(1));
        },
        text, sites);
    return pages;
}

void each_page_url_of(sql::Connection& database, SiteKey site,
                      const std::function<void(std::string_view)>& visit) {
    database.each_row(
        "SELECT url FROM amble.pages WHERE site = $1",
        [&](const sql::Row& row) { visit(row.get<std::string_view>(0)); }, site);
}

const sql::Table<PageRow> rechecks_table("rechecks", [](sql::Columns& column, PageRow& answer) {
    column.write_only("key", key_of(answer.url));
    column("url", answer.url);
    column("status", answer.status);
    column("bot_check", answer.bot_check);
    column("redirect_to", answer.redirect_to, sql::Text::null_if_empty);
    column("checked_at", answer.fetched_at);
});

std::vector<PageRow> load_rechecks(sql::Connection& database) {
    return rechecks_table.all(database, "SELECT {columns} FROM amble.rechecks");
}

void each_linking_page(sql::Connection& database,
                       const std::function<void(const LinkingPage&)>& visit) {
    linking_pages.each(database,
                       {"SELECT {columns} FROM links JOIN pages ON id = page ORDER BY page",
                        "SELECT {columns} FROM amble.pages WHERE links IS NOT NULL"},
                       visit);
}

bool search_linking_pages(sql::Connection& database, const SiteKeys& sites,
                          const std::function<bool(const LinkingPage&)>& test) {
    const auto finds = [&](sql::Literal sql) {
        const auto rows = database.cursor(linking_pages.fill(sql), sites);
        bool is_found = false;
        while (!is_found && rows->next()) {
            is_found = test(linking_pages.read(*rows));
        }
        return is_found;
    };
    return finds({"SELECT {columns} FROM links JOIN pages ON id = page",
                  "SELECT {columns} FROM amble.pages WHERE site = ANY ($1) AND links IS NOT NULL "
                  "ORDER BY fetched_at"}) ||
           (database.is_cluster() &&
            finds(
                "SELECT {columns} FROM amble.pages WHERE site != ALL ($1) AND links IS NOT NULL"));
}

std::string load_links_at(sql::Connection& database, std::string_view url) {
    return database.value<std::string>(
        {"SELECT packed FROM links JOIN pages ON id = page WHERE key = $1",
         "SELECT links FROM amble.pages WHERE key = $1 AND site = ANY ($2)"},
        key_of(url), possible_sites(url));
}

Bytes size_of_links(sql::Database& database) {
    return database.value<Bytes>("SELECT sum(length(packed)) FROM links");
}

}  // namespace amble

#undef WITH_FILES
