#include "tools/why/held_back.hpp"

#include "jobs/crawl/traps/trap_watch.hpp"

namespace amble::why {

std::optional<traps::Trap> trap_holding(sql::Database& database, const Url& url,
                                        std::optional<int> limit) {
    auto batch = database.query(
        "SELECT site, referrer, trap FROM frontier WHERE NOT from_start AND "
        "instr(char(10) || urls, char(10) || ? || char(10)) AND EXISTS (SELECT 1 FROM traps) "
        "ORDER BY kind LIMIT 1",
        url.href());
    if (!batch.next()) {
        return std::nullopt;
    }
    SiteId site;
    Provenance provenance;
    batch.read(site, provenance.referrer, provenance.trap);

    Frontier frontier(database);
    traps::TrapWatch watch(database, frontier, limit, wall_time());
    each_page(database, [&](const PageRow& page) {
        frontier.mark_done(key_of(page.url));
        watch.remember(page.url);
    });
    frontier.load();
    const traps::Trap* trap = watch.holding({site, url, provenance}, true);
    return trap ? std::optional(*trap) : std::nullopt;
}

}  // namespace amble::why
