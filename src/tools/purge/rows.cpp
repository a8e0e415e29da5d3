#include "tools/purge/rows.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "engine/control/saved_status.hpp"
#include "engine/store/page_rows.hpp"
#include "engine/store/queued_urls.hpp"
#include "engine/store/site_rows.hpp"
#include "engine/store/workspace_files.hpp"

namespace amble::purge {
namespace {

/// Each table's rows go before those that they belong to.
constexpr std::string_view deletion_script = R"(
    CREATE TEMP VIEW purged_pages AS SELECT id FROM pages WHERE url IN (SELECT url FROM purged);
    DELETE FROM links WHERE page IN purged_pages;
    DELETE FROM good_copies WHERE page IN purged_pages;
    DELETE FROM audited_pages WHERE page IN purged_pages;
    DELETE FROM link_details WHERE page IN purged_pages;
    DELETE FROM renderings WHERE page IN purged_pages;
    DELETE FROM extracted WHERE page IN purged_pages;
    UPDATE sites SET pages = max(pages - gone.count, 0)
        FROM (SELECT site, count(*) AS count FROM pages
              WHERE id IN purged_pages AND NOT is_asset GROUP BY site) AS gone
        WHERE gone.site = sites.id;
    DELETE FROM pages WHERE id IN purged_pages;
    DROP VIEW purged_pages;

    DELETE FROM skipped_urls WHERE url IN (SELECT url FROM purged);
    DELETE FROM crawl_changes WHERE url IN (SELECT url FROM purged);
    DELETE FROM rechecks WHERE url IN (SELECT url FROM purged);
    DELETE FROM findings WHERE url IN (SELECT url FROM purged);
    DELETE FROM issues
        WHERE (check_name, severity) NOT IN (SELECT check_name, severity FROM findings);
    DELETE FROM outcomes WHERE url IN (SELECT url FROM purged);
    DELETE FROM page_states WHERE url IN (SELECT url FROM purged);
    DELETE FROM audits WHERE id NOT IN (SELECT audit FROM page_states);
    DELETE FROM page_memos WHERE key IN (SELECT key FROM purged);
    DELETE FROM receipts;
    DELETE FROM page_copies WHERE key IN (SELECT key FROM purged);

    DELETE FROM changes WHERE url IN (SELECT url FROM purged);
    DELETE FROM versions
        WHERE page IN (SELECT id FROM watched WHERE url IN (SELECT url FROM purged));
    DELETE FROM watched WHERE url IN (SELECT url FROM purged);
    DELETE FROM sitemaps WHERE url IN (SELECT url FROM purged);
)";

bool is_forbidden(std::string_view text, const ExclusionList& exclusions) {
    const auto url = Url::parse(text);
    return url && exclusions.forbidding(*url);
}

void delete_screenshots(Workspace& workspace) {
    auto rows = workspace.database().query(
        "SELECT screenshot FROM renderings JOIN pages ON pages.id = page "
        "WHERE screenshot NOT NULL AND url IN (SELECT url FROM purged)");
    while (rows.next()) {
        delete_file(workspace.folder() / workspace_file::screenshots /
                    Path(rows.get<std::string>(0)).filename());
    }
}

void delete_queued(sql::Database& database, const ExclusionList& exclusions) {
    std::vector<BatchId> batches;
    each_queued_batch(
        database, [&](BatchId batch, SiteId, const Provenance&, std::string_view urls) {
            if (std::ranges::all_of(split(urls, "\n"),
                                    [&](auto url) { return is_forbidden(url, exclusions); })) {
                batches.push_back(batch);
            }
        });
    for (const BatchId batch : batches) {
        database.run("DELETE FROM frontier WHERE id = ?", batch);
    }
    database.run("UPDATE sites SET queued = 0 WHERE id NOT IN (SELECT site FROM frontier)");
}

/// Should the exclusion be lifted, the job then begins there as it did the first time.
void forget_beginnings(sql::Database& database, const ExclusionList& exclusions) {
    for (const std::string& start : database.list<std::string>("SELECT url FROM starts")) {
        if (is_forbidden(start.contains("://") ? start : "http://" + start, exclusions)) {
            database.run("DELETE FROM starts WHERE url = ?", start);
        }
    }
    for (const std::string& name : database.list<std::string>("SELECT name FROM sources")) {
        if (exclusions.covering(name) || exclusions.covering("www." + name)) {
            database.run("UPDATE sources SET baseline_visit = NULL WHERE name = ?", name);
            database.run("DELETE FROM problems WHERE site = ?", name);
        }
    }
}

void correct_saved_status(Workspace& workspace, std::uint64_t pages_deleted) {
    control::Status status = control::load_status(workspace);
    status.pages -= std::min(status.pages, pages_deleted);
    const auto queued = site_totals(workspace.database()).queued;
    if (queued < status.queued) {
        status.disk_needed = Bytes{status.disk_needed.count / status.queued} * queued;
        status.queued = queued;
    }
    status.recent_hosts.clear();
    control::save_status(workspace, status);
}

}  // namespace

bool mark_purged_urls(sql::Database& database, const ExclusionList& exclusions) {
    database.run_script(
        "CREATE TEMP TABLE purged (url TEXT PRIMARY KEY, key INTEGER NOT NULL) WITHOUT ROWID");
    auto rows = database.query(
        "SELECT url FROM requests UNION ALL SELECT url FROM pages UNION ALL "
        "SELECT url FROM skipped_urls UNION ALL SELECT url FROM crawl_changes UNION ALL "
        "SELECT url FROM outcomes UNION ALL SELECT url FROM page_states UNION ALL "
        "SELECT url FROM findings UNION ALL SELECT url FROM watched UNION ALL "
        "SELECT url FROM changes UNION ALL SELECT url FROM sitemaps");
    bool has_any = false;
    while (rows.next()) {
        if (const auto url = rows.get<std::string_view>(0); is_forbidden(url, exclusions)) {
            database.run("INSERT OR IGNORE INTO purged VALUES (?, ?)", url, key_of(url));
            has_any = true;
        }
    }
    return has_any;
}

std::uint64_t delete_rows(Workspace& workspace, const ExclusionList& exclusions) {
    sql::Database& database = workspace.database();
    const auto pages = database.value<std::uint64_t>(
        "SELECT count(*) FROM pages WHERE NOT is_asset AND url IN (SELECT url FROM purged)");
    delete_screenshots(workspace);
    database.run_script(std::string(deletion_script));
    delete_queued(database, exclusions);
    forget_beginnings(database, exclusions);
    for (const Exclusion& entry : exclusions.entries()) {
        // A message that is not yet delivered may quote the pages.
        database.run("DELETE FROM outbox WHERE instr(body, ?) > 0", entry.host);
    }
    correct_saved_status(workspace, pages);
    return pages;
}

void delete_file(const Path& file) {
    std::error_code error;
    std::filesystem::remove(file, error);
    if (error) {
        throw Failure(system_error("delete " + file.string(), error.value()));
    }
}

}  // namespace amble::purge
