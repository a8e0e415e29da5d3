#include "jobs/watch/watched_rows.hpp"

#include "jobs/watch/copy_columns.hpp"

#define STANDING_COLUMNS                                                                  \
    "id, key, listed_date, read_date, read_at, state, tried_visit, news_visit, trouble, " \
    "trouble_detail"

namespace amble::watch {
namespace {

constexpr int standing_columns = 10;

void read_standing(const sql::Query& row, Standing& page) {
    std::string_view trouble;
    std::string_view detail;
    row.read(page.id, page.key, page.listed_date, page.read_date, page.read_at, page.state,
             page.tried_visit, page.news_visit, trouble, detail);
    page.trouble.reset();
    if (!trouble.empty()) {
        page.trouble = {parse_problem_kind(trouble).value_or(ProblemKind::failing),
                        std::string(detail)};
    }
}

}  // namespace

WatchedPage load_watched(sql::Database& database, WatchedId id) {
    auto row = database.query("SELECT " STANDING_COLUMNS
                              ", source, url, title, moved_to, detour, " COPY_COLUMNS
                              " FROM watched WHERE id = ?",
                              id);
    row.next();
    WatchedPage page;
    read_standing(row, page);
    int column = standing_columns;
    page.source = row.get<SourceId>(column++);
    for (std::string* text : {&page.url, &page.title, &page.moved_to, &page.detour}) {
        *text = row.get<std::string>(column++);
    }
    page.copy = stored_copy_at(row, column);
    return page;
}

void save_watched(sql::Database& database, const WatchedPage& page) {
    const std::string_view trouble = page.trouble ? name_of(page.trouble->kind) : "";
    const std::string detail = page.trouble ? page.trouble->detail : "";
    database.run(
        "UPDATE watched SET (read_date, read_at, state, tried_visit, news_visit, trouble, "
        "trouble_detail, title, moved_to, detour) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?",
        page.read_date, page.read_at, page.state, page.tried_visit, page.news_visit,
        sql::or_null(trouble), sql::or_null(detail), sql::or_null(page.title),
        sql::or_null(page.moved_to), sql::or_null(page.detour), page.id);
    if (page.copy) {
        save_copy(database, "UPDATE watched " SET_COPY_COLUMNS, page.id, *page.copy);
    }
}

void each_standing(sql::Database& database, SourceId source,
                   const std::function<void(const Standing&)>& visit) {
    auto rows = database.query("SELECT " STANDING_COLUMNS
                               " FROM watched WHERE source = ? AND sitemap IS NOT NULL",
                               source);
    for (Standing page; rows.next();) {
        read_standing(rows, page);
        visit(page);
    }
}

void add_version(sql::Database& database, VisitId visit, const WatchedPage& page) {
    const StoredCopy& copy = page.copy.value();
    database.run("INSERT INTO versions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", page.id, visit,
                 copy.fetched_at, sql::or_null(page.title), copy.truncated, copy.place.archive,
                 copy.place.offset, copy.place.size);
}

}  // namespace amble::watch
