#include "cluster/read/tables.hpp"

#include "cluster/schema/shared_rows.hpp"
#include "jobs/watch/page_history.hpp"
#include "results/export/rows.hpp"

// After a failed revisit, the copy that counts is the last good one.
#define PAGES_WITH_FILES                                                                         \
    "SELECT " SHARED_PAGE_COLUMNS                                                                \
    ", machine, folder, a.name, "                                                                \
    "coalesce(good_offset, archive_offset), coalesce(good_size, archive_size) FROM amble.pages " \
    "LEFT JOIN (SELECT site, key, archive AS good_archive, archive_offset AS good_offset, "      \
    "archive_size AS good_size FROM amble.good_copies) g USING (site, key) "                     \
    "LEFT JOIN amble.archives a ON a.id = coalesce(good_archive, archive) "                      \
    "LEFT JOIN amble.workspaces w ON w.id = a.workspace "

namespace amble::cluster {
namespace {

constexpr auto copy_columns = std::to_array<std::string_view>(
    {"machine", "workspace", "warc_file", "warc_offset", "warc_length"});
constexpr auto sender_columns = std::to_array<std::string_view>({"worker", "machine"});

void add_copy_cells(const pg::Rows& row, std::vector<Cell>& cells) {
    for (int column = shared_page_columns; column < shared_page_columns + 3; ++column) {
        cells.push_back(text_or_null(row.get<std::string_view>(column)));
    }
    for (const int column : {shared_page_columns + 3, shared_page_columns + 4}) {
        cells.push_back(number(row.get<std::optional<std::int64_t>>(column)));
    }
}

}  // namespace

void export_pages(Snapshot& snapshot, RowWriter& writer) {
    const bool is_crawl = snapshot.job().kind == "crawl";
    writer.begin(is_crawl ? joined_columns(page_columns, preference_columns, copy_columns)
                          : joined_columns(page_columns, copy_columns));
    std::vector<std::string> preferences;
    snapshot.connection().each_row(PAGES_WITH_FILES "WHERE NOT is_asset", [&](const pg::Rows& row) {
        const SharedPage page = page_in(row);
        std::vector<Cell> cells = cells_of_page(page.row);
        if (is_crawl) {
            add_preference_cells(page.row, preferences, cells);
        }
        add_copy_cells(row, cells);
        writer.write(cells);
    });
}

void export_assets(Snapshot& snapshot, RowWriter& writer) {
    writer.begin(joined_columns(asset_columns, copy_columns));
    snapshot.connection().each_row(PAGES_WITH_FILES "WHERE is_asset", [&](const pg::Rows& row) {
        const SharedPage file = page_in(row);
        std::vector<Cell> cells = cells_of_asset(file.row);
        add_copy_cells(row, cells);
        writer.write(cells);
    });
}

void export_links(Snapshot& snapshot, RowWriter& writer) {
    writer.begin(joined_columns(link_columns));
    snapshot.connection().each_row(
        "SELECT url, links FROM amble.pages WHERE links IS NOT NULL", [&](const pg::Rows& row) {
            write_link_rows(row.get<std::string_view>(0), row.get<std::string_view>(1), writer);
        });
}

void export_sites(Snapshot& snapshot, RowWriter& writer) {
    writer.begin(joined_columns(site_columns));
    snapshot.connection().each_row(
        "SELECT name, reason, pages, queued + coalesce(posted, 0), bytes, gap FROM amble.sites s "
        "LEFT JOIN (SELECT site, count(DISTINCT key) AS posted FROM amble.inbox i WHERE NOT EXISTS "
        "(SELECT FROM amble.urls u WHERE u.site = i.site AND u.key = i.key) GROUP BY site) fresh "
        "ON fresh.site = s.id ORDER BY name COLLATE \"C\"",
        [&](const pg::Rows& row) {
            SiteRow site;
            row.read(site.name, site.reason, site.pages, site.queued, site.bytes, site.gap);
            writer.write(cells_of_site(site));
        });
}

void export_requests(Snapshot& snapshot, RowWriter& writer) {
    writer.begin(joined_columns(request_columns, sender_columns));
    snapshot.connection().each_row(
        "SELECT w.number, machine, purpose, method, url, referrer, address, r.started_at, "
        "r.ended_at, status, error, bytes FROM amble.requests r "
        "LEFT JOIN amble.workers w ON w.id = worker "
        "LEFT JOIN amble.workspaces s ON s.id = w.workspace ORDER BY r.started_at, w.number, r.id",
        [&](const pg::Rows& row) {
            RequestRow request;
            row.read_from(2, request.purpose, request.method, request.url, request.referrer,
                          request.address, request.started_at, request.ended_at, request.status,
                          request.error, request.bytes);
            std::vector<Cell> cells = cells_of_request(request);
            cells.push_back(number(row.get<std::optional<std::int64_t>>(0)));
            cells.push_back(text_or_null(row.get<std::string_view>(1)));
            writer.write(cells);
        });
}

void export_changes(Snapshot& snapshot, bool all, RowWriter& writer) {
    writer.begin(joined_columns(watch::change_columns));
    snapshot.connection().each_row(
        "SELECT visit, kind, detected_at, previous_at, url, title, moved_to, diff FROM "
        "amble.changes "
        "WHERE $1 OR visit = (SELECT max(id) FROM amble.visits) ORDER BY visit, id",
        [&](const pg::Rows& row) {
            PageChange change{
                .kind =
                    parse_change_kind(row.get<std::string_view>(1)).value_or(ChangeKind::changed)};
            row.read_from(2, change.detected_at, change.previous_at, change.url, change.title,
                          change.moved_to, change.diff);
            writer.write(watch::cells_of_change(row.get<VisitId>(0), change));
        },
        all);
}

}  // namespace amble::cluster

#undef PAGES_WITH_FILES
