#include "tools/fsck/mend.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "engine/store/frontier.hpp"
#include "tools/fsck/holdings.hpp"

namespace amble::fsck {
namespace {

/// A watched page without a copy is read again as if for its baseline, which is no news.
constexpr std::string_view letting_go = R"(
    UPDATE requests SET (archive, offset, size) = (NULL, NULL, NULL) WHERE (archive, offset) IN lost;
    UPDATE pages SET (archive, offset, size, body) = (NULL, NULL, NULL, NULL)
        WHERE (archive, offset) IN lost;
    UPDATE watched SET (archive, offset, size, read_at, tried_visit) = (NULL, NULL, NULL, NULL, NULL),
        state = iif(state = 2, 0, state) WHERE (archive, offset) IN lost;
    UPDATE sitemaps SET (archive, offset, size) = (NULL, NULL, NULL) WHERE (archive, offset) IN lost;
    DELETE FROM good_copies WHERE (archive, offset) IN lost;
    DELETE FROM versions WHERE (archive, offset) IN lost;
    DELETE FROM revisited WHERE (archive, offset) IN lost;
    DELETE FROM page_copies WHERE (archive, offset) IN lost;
    DELETE FROM receipts WHERE (archive, offset) IN lost;
    DROP TABLE lost;
)";

void queue_lost_pages(sql::Database& database) {
    std::vector<PageId> pages;
    for (auto rows = database.query(
             "SELECT id FROM pages WHERE (archive, offset) IN lost AND NOT unfinished");
         rows.next();) {
        pages.push_back(rows.get<PageId>(0));
    }
    Frontier frontier(database);
    for (const PageId id : pages) {
        const PageRow page = find_page(database, id).value();
        mark_unfinished(database, key_of(page.url));
        frontier.add(page.site,
                     {.kind = page.is_asset ? QueuedAs::asset : QueuedAs::link,
                      .depth = page.depth,
                      .from_start = page.depth == 0 && !page.is_asset},
                     std::array{std::string_view(page.url)});
        database.run("UPDATE sites SET queued = queued + 1 WHERE id = ?", page.site);
    }
}

void settle_lost_pages(Workspace& workspace, Repair& repair) {
    sql::Database& database = workspace.database();
    const auto pages =
        database.value<std::uint64_t>("SELECT count(*) FROM pages WHERE (archive, offset) IN lost");
    if (pages == 0) {
        return;
    }
    if (is_a_workers(workspace)) {
        repair.not_recovered.push_back(
            fmt::format("{} without a record, which the cluster still counts as fetched",
                        counted(pages, "page")));
        return;
    }
    repair.done.push_back(
        fmt::format("marked {} without a record, for the next `amble {}` to fetch",
                    counted(pages, "page"), workspace.job()));
    if (workspace.job() == "crawl") {
        queue_lost_pages(database);
    }
}

/// The next run would cut them off unseen.
void keep_tails(Workspace& workspace, const Catalog& catalog, Aside& aside, Repair& repair) {
    const Holdings holdings(workspace, catalog);
    for (const Holding& holding : holdings.all()) {
        if (!holding.file || holding.file->size <= holding.committed) {
            continue;
        }
        const File archive = or_throw(File::open(workspace.folder() / holding.name, O_RDONLY));
        const Path name = Path(holding.name).filename().string() + ".tail";
        File tail = or_throw(File::open(aside.place_for(name), O_WRONLY | O_CREAT | O_EXCL));
        for (Bytes at = holding.committed; at < holding.file->size; at += mebibytes(1)) {
            tail.write(archive.read_at(at, mebibytes(1)));
        }
        tail.sync();
        repair.done.push_back(fmt::format("moved the uncommitted end of {} aside", holding.name));
    }
}

}  // namespace

void do_without_damage(Workspace& workspace, const Catalog& catalog, Repair& repair) {
    sql::Database& database = workspace.database();
    const Holdings holdings(workspace, catalog);
    for (const Holding& holding : holdings.all()) {
        std::vector<warc::Span> spans;
        for (const Damage& damage : holding.damage) {
            spans.push_back(damage.span);
            if (std::ranges::count(holding.known_damage, damage.span) == 0) {
                repair.not_recovered.push_back(
                    holding.file
                        ? describe(holding.name, damage, damage.span.end() == holding.committed) +
                              ", which is skipped and left in place"
                        : "the records of " + holding.name);
            }
        }
        if (spans != holding.known_damage) {
            workspace.archives().set_damage(holding.id, spans);
        }
    }
    database.run_script("CREATE TEMP TABLE lost (archive, offset, PRIMARY KEY (archive, offset))");
    each_placed_row(database, [&](const PlacedRow& row) {
        if (holdings.is_lost(row.place)) {
            database.run("INSERT OR IGNORE INTO lost VALUES (?, ?)", row.place.archive,
                         row.place.offset);
        }
    });
    settle_lost_pages(workspace, repair);
    database.run_script(std::string(letting_go));
}

void mend(Catalog& catalog, Aside& aside, Repair& repair) {
    const auto workspace = Workspace::open_to_mend(catalog.workspace(), Workspace::database_name);
    sql::Database& database = workspace->database();
    database.run("COMMIT");
    const Path copy = aside.place_for(Workspace::database_name);
    database.run("VACUUM INTO ?", std::filesystem::absolute(copy).string());
    or_throw(File::open(copy, O_RDONLY)).sync();
    database.run("BEGIN IMMEDIATE");
    keep_tails(*workspace, catalog, aside, repair);
    aside.sync();
    do_without_damage(*workspace, catalog, repair);
    workspace->commit();
    workspace->archives().repair();
    catalog.notice_cuts();
}

}  // namespace amble::fsck
