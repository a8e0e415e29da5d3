#pragma once

#include "cluster/schema/shared_rows.hpp"
#include "engine/loop/stored_copy.hpp"
#include "jobs/watch/sitemap_ledger.hpp"
#include "jobs/watch/source_rows.hpp"
#include "jobs/watch/watched_rows.hpp"

// A source's rows, as they are in the cluster's database.
namespace amble::cluster {

struct SharedCopy {
    /// Without its place.
    StoredCopy stored;
    std::optional<SharedPlace> original;
    /// Empty if the workspace has it already, or the database has lost it.
    std::string record;
};

struct SharedSitemap {
    UrlKey key;
    watch::SitemapRow row;
    std::optional<UrlKey> parent;
    std::optional<SharedCopy> copy;
};

struct SharedWatched {
    watch::WatchedPage page;
    std::optional<UrlKey> sitemap;
    std::optional<SharedCopy> copy;
};

/// Both are without the column `source`.
extern const sql::Table<SharedSitemap> shared_sitemaps;
extern const sql::Table<SharedWatched> shared_watched;

}  // namespace amble::cluster
