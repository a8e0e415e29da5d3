#include "engine/store/site_rows.hpp"

#include "base/text.hpp"
#include "engine/gate/exclusion_list.hpp"
#include "engine/store/site_keys.hpp"

namespace amble {

const sql::Table<SiteRow> sites_table("sites", [](sql::Columns& column, SiteRow& site) {
    column("name", site.name);
    column("reason", site.reason, sql::Text::null_if_empty);
    column("pages", site.pages);
    column("queued", site.queued);
    column("bytes", site.bytes);
    column("gap", site.gap);
    if (!column.in_cluster()) {
        describe_pace(column, site.pace);
    }
});

void describe_pace(sql::Columns& column, PaceMemory& pace) {
    column("last_end", pace.last_end);
    column("not_before", pace.not_before);
    column("crawl_delay", pace.crawl_delay);
    column("back_off", pace.back_off);
}

bool SiteRow::was_excluded() const {
    // Workspaces keep why a site was left only as words.
    const std::string host(split_once(reason, ' ').first);
    return name.ends_with(host) && reason.starts_with(Exclusion{.host = host}.explain());
}

std::vector<SiteRow> load_sites(sql::Connection& database) {
    return sites_table.all(
        database,
        {"SELECT {columns} FROM sites ORDER BY id",
         "SELECT {columns} FROM (SELECT name, reason, pages, queued + coalesce(posted, 0) AS "
         "queued, "
         "  bytes, gap FROM amble.sites LEFT JOIN ("
         "    SELECT site, count(DISTINCT key) AS posted FROM amble.inbox i WHERE NOT EXISTS "
         "    (SELECT FROM amble.urls u WHERE (u.site, u.key) = (i.site, i.key)) GROUP BY site"
         "  ) fresh ON site = id) sites ORDER BY name COLLATE \"C\""});
}

void save_site(sql::Database& database, SiteId id, const SiteRow& site) {
    sites_table.write(
        database, "INSERT OR REPLACE INTO sites (id, {columns}) VALUES ($1, {values})", site, id);
}

std::optional<SiteRow> find_site(sql::Connection& database, std::string_view name) {
    return sites_table.find(database,
                            {"SELECT {columns} FROM sites WHERE name = $1 LIMIT 1",
                             "SELECT {columns} FROM amble.sites WHERE id = $2 AND name = $1"},
                            name, site_key(name));
}

SiteTotals site_totals(sql::Connection& database) {
    SiteTotals totals;
    database.each_row(
        "SELECT count(*), CAST(sum(pages) AS bigint), CAST(sum(queued) AS bigint) FROM amble.sites",
        [&](const sql::Row& row) { row.read(totals.sites, totals.pages, totals.queued); });
    return totals;
}

ListedRows<SiteRow> list_sites(sql::Connection& database, const ListRequest& listing, Time now) {
    ListedRows<SiteRow> listed;
    const auto take = [&](const sql::Row& row) {
        SiteRow& site = listed.rows.emplace_back(sites_table.read(row, 1));
        site.pace.not_before = now + row.get<Duration>(0);
    };
    // A site's inbox is counted up to a point, and only for the rows that are shown.
    database.each_row(
        sites_table.fill(
            {"SELECT not_before - $4, {columns} FROM sites WHERE instr(name, $1) "
             "ORDER BY id LIMIT $2 OFFSET $3",
             "SELECT (SELECT not_before - now() FROM amble.permits WHERE id = s.id), name, reason, "
             "  pages, queued + (SELECT count(*) FROM "
             "    (SELECT FROM amble.inbox WHERE site = s.id LIMIT 1000) posted), bytes, gap "
             "FROM (SELECT * FROM (SELECT * FROM amble.sites WHERE strpos(name, $1) > 0 "
             "  ORDER BY id LIMIT $4) some_sites ORDER BY name LIMIT $2 OFFSET $3) s ORDER BY "
             "name"}),
        take, listing.filter, listing.most, listing.offset,
        database.is_cluster() ? ListRequest::most_searched : sql::to_integer(now));
    if (database.is_cluster() && listing.filter.empty()) {
        listed.searched_of = database.value<std::int64_t>(
            "SELECT count(*) FROM (SELECT FROM amble.sites LIMIT $1) some_sites",
            ListRequest::most_searched + 1);
    }
    return listed;
}

}  // namespace amble
