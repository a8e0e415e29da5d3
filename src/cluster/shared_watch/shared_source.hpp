#pragma once

#include "cluster/schema/shared_rows.hpp"
#include "engine/loop/stored_copy.hpp"
#include "jobs/watch/source_rows.hpp"
#include "jobs/watch/watched_rows.hpp"

// A source's rows, as they come from the cluster's database.
namespace amble::cluster {

struct SharedCopy {
    /// Without its place.
    StoredCopy stored;
    SharedPlace original;
    /// Empty if the workspace has it already, or the database has lost it.
    std::string record;
};

struct SharedSitemap {
    UrlKey key;
    std::string url;
    std::optional<UrlKey> parent;
    bool was_faulty = false;
    bool owes_baseline = false;
    std::optional<SharedCopy> copy;
};

struct SharedWatched {
    /// Without its id, source and copy.
    watch::WatchedPage page;
    std::optional<UrlKey> sitemap;
    std::optional<SharedCopy> copy;
};

}  // namespace amble::cluster
