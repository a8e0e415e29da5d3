#include "jobs/watch/watched_rows.hpp"

#include "jobs/watch/copy_columns.hpp"
#include "jobs/watch/visit_rows.hpp"

namespace amble::watch {
namespace {

void describe_progress(sql::Columns& column, Standing& page) {
    column("read_date", page.read_date);
    column("read_at", page.read_at);
    column("state", page.state);
    column("tried_visit", page.tried_visit);
    column("news_visit", page.news_visit);
    column("looked_again", page.was_looked_at_again);
    column("stand_in_visits", page.stand_in_visits);
    column.group(page.trouble, [](sql::Columns& part, Trouble& trouble) {
        describe_problem_kind(part, "trouble", trouble.kind);
        part("trouble_detail", trouble.detail, sql::Text::null_if_empty);
    });
}

void describe_listing(sql::Columns& column, Standing& page) {
    column(column.in_cluster() ? "number" : "id", page.id);
    column("key", page.key);
    column("listed_date", page.listed_date);
    if (!column.in_cluster()) {
        column.read_only("sitemap", page.sitemap);
    }
}

/// What a request for the page can change, its copy aside.
void describe_reading(sql::Columns& column, WatchedPage& page) {
    describe_progress(column, page);
    column("title", page.title, sql::Text::null_if_empty);
    column("moved_to", page.moved_to, sql::Text::null_if_empty);
    column("detour", page.detour, sql::Text::null_if_empty);
    column("stand_in", page.stand_in);
    column("rendering", page.rendering, sql::Text::raw_or_null);
}

const sql::Table<Standing> page_standings("watched", [](sql::Columns& column, Standing& page) {
    describe_listing(column, page);
    describe_progress(column, page);
});
const sql::Table<WatchedPage> page_readings("watched", describe_reading);
const sql::Table<StoredCopy> watched_copies("watched", describe_copy);

const sql::Table<Version> versions_table("versions", [](sql::Columns& column, Version& version) {
    column("visit", version.visit);
    column("fetched_at", version.fetched_at);
    column("title", version.title, sql::Text::null_if_empty);
    column("truncated", version.truncated);
    describe_place(column, version.place);
    column("rendering", version.rendering, sql::Text::raw_or_null);
});

}  // namespace

const sql::Table<WatchedPage> watched_table("watched", [](sql::Columns& column, WatchedPage& page) {
    describe_listing(column, page);
    column("url", page.url);
    describe_reading(column, page);
    if (!column.in_cluster()) {
        column("source", page.source);
        column.group(page.copy, describe_copy);
    }
});

bool Standing::was_read_on_its_day() const {
    // A bare day is read as UTC's, and begins earlier than that in the east.
    constexpr Duration earliest_zone = 14h;
    return listed_date && listed_date == read_date && read_at &&
           listed_date->time_since_epoch() % 24h == 0s &&
           *read_at >= *listed_date - earliest_zone && *read_at < *listed_date + 24h;
}

std::optional<WatchedId> find_watched(sql::Database& database, std::string_view url) {
    return database.value<std::optional<WatchedId>>("SELECT id FROM watched WHERE key = ?",
                                                    key_of(url));
}

WatchedPage load_watched(sql::Database& database, WatchedId id) {
    return watched_table.find(database, "SELECT {columns} FROM watched WHERE id = $1", id)
        .value_or(WatchedPage());
}

void save_watched(sql::Database& database, const WatchedPage& page) {
    constexpr sql::Literal update = "UPDATE watched SET ({columns}) = ({values}) WHERE id = $1";
    page_readings.write(database, update, page, page.id);
    if (page.copy) {
        watched_copies.write(database, update, *page.copy, page.id);
    }
}

void each_standing(sql::Database& database, SourceId source,
                   const std::function<void(const Standing&)>& visit) {
    page_standings.each(database,
                        "SELECT {columns} FROM watched WHERE source = $1 AND sitemap IS NOT NULL",
                        visit, source);
}

void each_listed_url(sql::Database& database,
                     const std::function<void(std::string_view url, bool has_date)>& visit) {
    database.each_row(
        "SELECT url, listed_date FROM watched WHERE sitemap NOT NULL",
        [&](const sql::Row& row) { visit(row.get<std::string_view>(0), !row.is_null(1)); });
}

StringMap<std::string> load_listing_sitemaps(sql::Connection& database, std::string_view text) {
    StringMap<std::string> sitemaps;
    database.each_row(
        {"SELECT w.url, s.url FROM watched w JOIN sitemaps s ON s.id = sitemap WHERE instr(w.url, "
         "$1)",
         "SELECT w.url, s.url FROM amble.watched w JOIN amble.sitemaps s "
         "ON (s.source, s.key) = (w.source, w.sitemap) WHERE strpos(w.url, $1) > 0"},
        [&](const sql::Row& row) {
            sitemaps.emplace(row.get<std::string>(0), row.get<std::string>(1));
        },
        text);
    return sitemaps;
}

std::string load_trouble(sql::Connection& database, std::string_view url) {
    return database.value<std::string>(
        {"SELECT trouble_detail FROM watched WHERE key = $1",
         "SELECT trouble_detail FROM amble.watched "
         "WHERE source = ANY (ARRAY(SELECT id FROM amble.sources)) AND key = $1"},
        key_of(url));
}

std::vector<Version> load_versions(sql::Database& database, WatchedId page) {
    return versions_table.all(database,
                              "SELECT {columns} FROM versions WHERE page = $1 ORDER BY id", page);
}

void add_version(sql::Database& database, VisitId visit, const WatchedPage& page) {
    const StoredCopy& copy = page.copy.value();
    versions_table.write(
        database, "INSERT INTO versions (page, {columns}) VALUES ($1, {values})",
        {visit, copy.fetched_at, page.title, copy.truncated, copy.place, page.rendering}, page.id);
}

}  // namespace amble::watch
