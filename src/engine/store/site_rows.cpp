#include "engine/store/site_rows.hpp"

namespace amble {

std::vector<SiteRow> load_sites(sql::Database& database) {
    std::vector<SiteRow> sites;
    auto rows = database.query(
        "SELECT name, reason, pages, queued, bytes, gap, last_end, not_before, crawl_delay, "
        "back_off "
        "FROM sites ORDER BY id");
    while (rows.next()) {
        SiteRow& site = sites.emplace_back();
        PaceMemory& pace = site.pace;
        rows.read(site.name, site.reason, site.pages, site.queued, site.bytes, site.gap,
                  pace.last_end, pace.not_before, pace.crawl_delay, pace.back_off);
    }
    return sites;
}

void save_site(sql::Database& database, SiteId id, const SiteRow& site) {
    const PaceMemory& pace = site.pace;
    database.run("INSERT OR REPLACE INTO sites VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id,
                 site.name, sql::or_null(site.reason), site.pages, site.queued, site.bytes,
                 site.gap, pace.last_end, pace.not_before, pace.crawl_delay, pace.back_off);
}

}  // namespace amble
