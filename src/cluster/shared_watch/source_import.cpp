#include "cluster/shared_watch/source_import.hpp"

#include <fmt/format.h>

namespace amble::cluster {

std::optional<StoredCopy> BorrowedCopies::place(const SharedCopy& copy,
                                                const std::optional<StoredCopy>& own) {
    StoredCopy placed = copy.stored;
    if (!copy.record.empty()) {
        placed.place = append(copy.record);
    } else if (own && own->fetched_at == placed.fetched_at) {
        placed.place = own->place;
    } else {
        return std::nullopt;
    }
    originals_[{placed.place.archive, placed.place.offset}] = copy.original.value();
    return placed;
}

ArchivePlace BorrowedCopies::append(std::string_view record) {
    if (!file_) {
        sql::Database& database = workspace_.database();
        archive_ = next_archive_id(database);
        const std::string name = fmt::format("copies/{:05}.gz", archive_.value);
        const Path path = workspace_.folder() / name;
        // A crash may have left one that no row knows.
        std::error_code reported_on_opening;
        std::filesystem::remove(path, reported_on_opening);
        std::filesystem::create_directories(path.parent_path(), reported_on_opening);
        file_.emplace(path);
        archives_table.add(database, {archive_, name});
    }
    return {archive_, file_.value().append(record), size_of(record)};
}

void BorrowedCopies::sync() {
    if (file_) {
        file_->sync();
        set_archive_size(workspace_.database(), archive_, file_->size());
    }
}

std::optional<SharedPlace> BorrowedCopies::original_of(const ArchivePlace& place) const {
    const auto found = originals_.find({place.archive, place.offset});
    return found == originals_.end() ? std::nullopt : std::optional(found->second);
}

SourceImport::SourceImport(Workspace& workspace, Sites& sites, BorrowedCopies& copies,
                           std::string_view name)
    : database_(workspace.database()),
      sites_(sites),
      copies_(copies),
      id_(watch::open_source(database_, name).id) {
    for (const watch::SitemapRow& row : watch::load_sitemaps(database_, id_)) {
        sitemaps_[key_of(row.url)] = {row.id, row.copy};
    }
    for (auto rows = database_.query("SELECT key, id FROM watched WHERE source = ?", id_);
         rows.next();) {
        watched_.emplace(rows.get<UrlKey>(0), rows.get<watch::WatchedId>(1));
    }
}

void SourceImport::take_row(watch::SourceRow row) {
    row.id = id_;
    watch::save_source(database_, row);
}

void SourceImport::take_sitemaps(const std::vector<SharedSitemap>& sitemaps) {
    for (const SharedSitemap& shared : sitemaps) {
        KnownSitemap& known = sitemaps_[shared.key];
        watch::SitemapRow row = shared.row;
        row.id = known.id;
        row.source = id_;
        row.copy = shared.copy ? copies_.place(*shared.copy, known.copy) : std::nullopt;
        known.id = watch::save_sitemap(database_, row);
        known.parent = shared.parent;
        known.is_shared = true;
    }
    copies_.sync();
}

std::optional<watch::SitemapId> SourceImport::sitemap_id(std::optional<UrlKey> key) const {
    const auto found = key ? sitemaps_.find(*key) : sitemaps_.end();
    return found != sitemaps_.end() && found->second.is_shared ? std::optional(found->second.id)
                                                               : std::nullopt;
}

void SourceImport::take_watched(const std::vector<SharedWatched>& pages) {
    for (const SharedWatched& shared : pages) {
        take(shared);
    }
    copies_.sync();
}

void SourceImport::take(const SharedWatched& shared) {
    watch::WatchedPage page = shared.page;
    const auto known = watched_.extract(page.key);
    const auto own = known ? watch::load_watched(database_, known.mapped()).copy : std::nullopt;
    page.id =
        known ? known.mapped()
              : database_.value<watch::WatchedId>("SELECT coalesce(max(id), 0) + 1 FROM watched");
    page.source = id_;
    page.copy = shared.copy ? copies_.place(*shared.copy, own) : std::nullopt;
    watch::watched_table.write(
        database_, "INSERT OR REPLACE INTO watched (sitemap, {columns}) VALUES ($1, {values})",
        page, sitemap_id(shared.sitemap));
    if (page.copy && (!own || own->fetched_at != page.copy->fetched_at)) {
        watch::add_version(database_, page.news_visit.value_or(VisitId{1}), page);
    }
}

void SourceImport::expect_pages(const StringSet& hosts) {
    for (const std::string& host : hosts) {
        const SiteId site = sites_.id_of(host);
        sites_.edit(site).pages = 0;
        for (auto rows = database_.query("SELECT key, fetched_at FROM pages WHERE site = ?", site);
             rows.next();) {
            pages_.emplace(rows.get<UrlKey>(0), rows.get<Time>(1));
        }
    }
}

void SourceImport::take_pages(const std::vector<SharedPage>& pages) {
    for (const SharedPage& shared : pages) {
        PageRow page = shared.row;
        page.site = sites_.id_of(Url::parse(page.url).value().host());
        ++sites_.edit(page.site).pages;
        if (const auto own = pages_.extract(key_of(page.url));
            !own || own.mapped() != page.fetched_at) {
            save_page(database_, page);
        }
    }
}

void SourceImport::finish() {
    for (const auto& [key, sitemap] : sitemaps_) {
        if (sitemap.is_shared) {
            database_.run("UPDATE sitemaps SET parent = ? WHERE id = ?", sitemap_id(sitemap.parent),
                          sitemap.id);
        } else {
            database_.run("DELETE FROM sitemaps WHERE id = ?", sitemap.id);
        }
    }
    for (const auto& [key, id] : watched_) {
        database_.run("DELETE FROM versions WHERE page = ?", id);
        database_.run("DELETE FROM watched WHERE id = ?", id);
    }
    for (const auto& [key, fetched_at] : pages_) {
        database_.run("DELETE FROM pages WHERE key = ?", key);
    }
}

}  // namespace amble::cluster
