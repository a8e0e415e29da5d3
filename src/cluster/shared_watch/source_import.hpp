#pragma once

#include <map>
#include <unordered_map>

#include "cluster/shared_watch/shared_source.hpp"
#include "engine/loop/sites.hpp"
#include "engine/warc/archive_file.hpp"

namespace amble::cluster {

/// The records that other workers archived, and that this one needs to compare with. They lie in
/// files of their own under copies/, so that the archives hold only what this worker fetched.
class BorrowedCopies {
public:
    explicit BorrowedCopies(Workspace& workspace) : workspace_(workspace) {}

    /// The copy with its place in this workspace. `own` is the one that the row had there before.
    std::optional<StoredCopy> place(const SharedCopy& copy, const std::optional<StoredCopy>& own);
    /// Call it before the rows that point to them are committed.
    void sync();
    std::optional<SharedPlace> original_of(const ArchivePlace& place) const;

private:
    ArchivePlace append(std::string_view record);

    Workspace& workspace_;
    ArchiveId archive_;
    std::optional<warc::ArchiveFile> file_;
    std::map<std::pair<ArchiveId, Bytes>, SharedPlace> originals_;
};

/// Makes one source's rows in a workspace those of the cluster. Rows keep their ids, and with them
/// their history. Call the methods in their order here; some may be called many times.
class SourceImport {
public:
    SourceImport(Workspace& workspace, Sites& sites, BorrowedCopies& copies, std::string_view name);

    watch::SourceId id() const { return id_; }

    void take_row(watch::SourceRow row);
    void take_sitemaps(const std::vector<SharedSitemap>& sitemaps);
    void take_watched(const std::vector<SharedWatched>& pages);
    /// Begins the rows of `pages` for these hosts.
    void expect_pages(const StringSet& hosts);
    void take_pages(const std::vector<SharedPage>& pages);
    /// Deletes the rows that the cluster does not have: those of writes that it refused.
    void finish();

private:
    struct KnownSitemap {
        watch::SitemapId id;
        std::optional<StoredCopy> copy;
        std::optional<UrlKey> parent;
        bool is_shared = false;
    };

    std::optional<watch::SitemapId> sitemap_id(std::optional<UrlKey> key) const;
    void take(const SharedWatched& shared);

    sql::Database& database_;
    Sites& sites_;
    BorrowedCopies& copies_;
    watch::SourceId id_;
    std::unordered_map<UrlKey, KnownSitemap> sitemaps_;
    /// Both are the workspace's rows that have not come yet.
    std::unordered_map<UrlKey, watch::WatchedId> watched_;
    std::unordered_map<UrlKey, Time> pages_;
};

}  // namespace amble::cluster
