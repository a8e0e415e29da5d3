#include "engine/store/queued_urls.hpp"

#include "base/text.hpp"

namespace amble {

std::optional<FoundUrl> find_queued(sql::Connection& database, std::string_view url) {
    std::optional<FoundUrl> found;
    database.each_row(
        frontier_table.fill(
            {"SELECT site, {columns} FROM frontier "
             "WHERE instr(char(10) || urls, char(10) || $1 || char(10)) "
             "ORDER BY from_start, kind LIMIT 1",
             "SELECT site, {columns} FROM (TABLE amble.urls UNION ALL TABLE amble.inbox) queued "
             "WHERE url = $1 AND key = $2 AND site = ANY ($3) LIMIT 1"}),
        [&](const sql::Row& row) { found = {row.get<SiteKey>(0), frontier_table.read(row, 1)}; },
        url, key_of(url), possible_sites(url));
    return found;
}

void each_queued(sql::Connection& database, const SiteKeys& sites, std::string_view text,
                 const std::function<void(std::string_view url, int depth)>& visit) {
    const auto take = [&](const sql::Row& row) {
        for (const std::string_view url : split(row.get<std::string_view>(0), "\n")) {
            if (url.contains(text)) {
                visit(url, row.get<int>(1));
            }
        }
    };
    database.each_row(
        {"SELECT urls, depth FROM frontier WHERE instr(urls, $1)",
         "SELECT url, depth FROM (TABLE amble.urls UNION ALL TABLE amble.inbox) queued "
         "WHERE strpos(url, $1) > 0 AND site = ANY ($2)"},
        take, text, sites);
}

bool has_queued_batches(sql::Database& database) {
    return database.value<bool>("SELECT EXISTS (SELECT 1 FROM frontier)");
}

void each_queued_batch(
    sql::Database& database,
    const std::function<void(BatchId, SiteId, const Provenance&, std::string_view urls)>& visit) {
    database.each_row(
        frontier_table.fill("SELECT id, site, urls, {columns} FROM frontier ORDER BY id"),
        [&](const sql::Row& row) {
            visit(row.get<BatchId>(0), row.get<SiteId>(1), frontier_table.read(row, 3),
                  row.get<std::string_view>(2));
        });
}

}  // namespace amble
