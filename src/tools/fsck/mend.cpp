#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/time.hpp"
#include "engine/store/frontier.hpp"
#include "engine/store/site_rows.hpp"
#include "engine/store/workspace_files.hpp"
#include "jobs/job_type.hpp"
#include "tools/fsck/listed_archives.hpp"
#include "tools/fsck/steps.hpp"

namespace amble::fsck {
namespace {

void queue_lost_pages(sql::Database& database, const std::vector<PageId>& pages) {
    Frontier frontier(database);
    std::vector<SiteRow> sites = load_sites(database);
    for (const PageId id : pages) {
        const PageRow page = find_page(database, id).value();
        if (page.unfinished) {
            continue;
        }
        mark_unfinished(database, key_of(page.url));
        frontier.add(page.site,
                     {.kind = page.is_embed() ? QueuedAs::asset : QueuedAs::link,
                      .depth = page.depth,
                      .from_start = page.is_start()},
                     std::array{std::string_view(page.url)});
        SiteRow& site = sites.at(page.site.value);
        ++site.queued;
        save_site(database, page.site, site);
    }
}

void settle_lost_pages(Workspace& workspace, const std::vector<PageId>& lost, Repair& repair) {
    const std::size_t pages = lost.size();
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
    if (job_type_of(workspace).keeps_frontier) {
        queue_lost_pages(workspace.database(), lost);
    }
}

/// The next run would cut them off unseen.
void keep_tails(Workspace& workspace, const Catalog& catalog, BackupFolder& backup,
                Repair& repair) {
    const ListedArchives archives(workspace, catalog);
    for (const ListedArchive& archive : archives.all()) {
        if (!archive.file || archive.file->size <= archive.committed) {
            continue;
        }
        const File whole = or_throw(File::open(workspace.folder() / archive.name, O_RDONLY));
        const Path name = Path(archive.name).filename().string() + ".tail";
        File tail = or_throw(File::open(backup.place_for(name), O_WRONLY | O_CREAT | O_EXCL));
        for (Bytes at = archive.committed; at < archive.file->size; at += mebibytes(1)) {
            tail.write(whole.read_at(at, mebibytes(1)));
        }
        tail.sync();
        repair.done.push_back(fmt::format("moved the uncommitted end of {} aside", archive.name));
    }
}

}  // namespace

Path BackupFolder::place_for(const Path& name) {
    for (Time stamp = wall_time(); !folder_; stamp += 1s) {
        const Path folder = workspace_ / fmt::format("{}{}", workspace_file::backup_prefix,
                                                     format_time(stamp, "%Y%m%d%H%M%S"));
        if (std::error_code error; create_directory(folder, error)) {
            folder_ = folder;
        } else if (error) {
            throw Failure(system_error("make " + folder.string(), error.value()));
        }
    }
    return *folder_ / name;
}

void BackupFolder::take(const Path& name) {
    if (exists(workspace_ / name)) {
        move_file(workspace_ / name, place_for(name));
    }
}

void BackupFolder::sync() const {
    for (const Path& folder : {folder_.value_or(workspace_), workspace_}) {
        or_throw(File::open(folder, O_RDONLY | O_DIRECTORY)).sync();
    }
}

void move_file(const Path& from, const Path& to) {
    std::error_code error;
    std::filesystem::rename(from, to, error);
    if (error) {
        throw Failure(system_error("move " + from.string(), error.value()));
    }
}

void do_without_damage(Workspace& workspace, const Catalog& catalog, Repair& repair) {
    sql::Database& database = workspace.database();
    const ListedArchives archives(workspace, catalog);
    for (const ListedArchive& archive : archives.all()) {
        std::vector<warc::Span> spans;
        for (const Damage& damage : archive.damage) {
            spans.push_back(damage.span);
            if (std::ranges::count(archive.known_damage, damage.span) == 0) {
                repair.not_recovered.push_back(
                    archive.file
                        ? describe(archive.name, damage, damage.span.end() == archive.committed) +
                              ", which is skipped and left in place"
                        : "the records of " + archive.name);
            }
        }
        if (spans != archive.known_damage) {
            workspace.archives().set_damage(archive.id, spans);
        }
    }
    const auto is_lost = [&](const ArchivePlace& place) { return archives.is_lost(place); };
    settle_lost_pages(workspace, forget_records(database, is_lost), repair);
}

void mend(Catalog& catalog, BackupFolder& backup, Repair& repair) {
    const auto workspace = Workspace::open_to_mend(catalog.workspace(), Workspace::database_name);
    sql::Database& database = workspace->database();
    database.run("COMMIT");
    const Path copy = backup.place_for(Workspace::database_name);
    database.run("VACUUM INTO ?", std::filesystem::absolute(copy).string());
    or_throw(File::open(copy, O_RDONLY)).sync();
    database.run("BEGIN IMMEDIATE");
    keep_tails(*workspace, catalog, backup, repair);
    backup.sync();
    do_without_damage(*workspace, catalog, repair);
    workspace->commit();
    workspace->archives().repair();
    catalog.notice_cuts();
}

}  // namespace amble::fsck
