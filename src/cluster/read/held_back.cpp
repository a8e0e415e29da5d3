#include "cluster/read/held_back.hpp"

#include "base/temp_folder.hpp"
#include "base/text.hpp"
#include "cluster/read/site_choice.hpp"
#include "cluster/schema/shared_rows.hpp"
#include "engine/store/workspace.hpp"
#include "jobs/crawl/traps/trap_watch.hpp"

namespace amble::cluster {

std::optional<traps::Trap> trap_holding(pg::Connection& connection, const Url& url,
                                        std::optional<int> limit) {
    pg::Rows found = connection.query(
        "SELECT " SHARED_URL_COLUMNS
        " FROM amble.urls u WHERE site = ANY ($1) AND key = $2 "
        "AND NOT from_start AND EXISTS (SELECT FROM amble.traps WHERE site = u.site)",
        possible_sites(url.host()), key_of(url.href()));
    if (!found.next()) {
        return std::nullopt;
    }
    const SharedUrl queued = url_in(found);

    // The crawl's rules work on a workspace, in which this is the only site.
    const TempFolder folder;
    const auto scratch = Workspace::open_for_job(folder.path(), "crawl");
    Frontier frontier(scratch->database());
    traps::TrapWatch watch(scratch->database(), frontier, limit, wall_time());
    connection.each_row(
        "SELECT shapes, kind, pattern, example, strikes FROM amble.traps WHERE site = $1",
        [&](const pg::Rows& row) {
            traps::Trap trap;
            row.read_from(1, trap.kind, trap.pattern, trap.example, trap.strikes);
            for (const std::string_view shape : split(row.get<std::string_view>(0), "\n")) {
                trap.shapes.emplace_back(shape);
            }
            watch.remember(std::move(trap));
        },
        queued.site);
    connection.each_row(
        "SELECT key, url FROM amble.pages WHERE site = $1",
        [&](const pg::Rows& row) {
            frontier.mark_done(row.get<UrlKey>(0));
            watch.remember(row.get<std::string_view>(1));
        },
        queued.site);
    connection.each_row(
        "SELECT key, depth FROM amble.urls WHERE site = $1",
        [&](const pg::Rows& row) { frontier.add_elsewhere(row.get<UrlKey>(0), row.get<int>(1)); },
        queued.site);
    const traps::Trap* trap = watch.holding({SiteId(), url, queued.provenance}, true);
    return trap ? std::optional(*trap) : std::nullopt;
}

}  // namespace amble::cluster
