#pragma once

#include "cluster/schema/change_log.hpp"
#include "cluster/schema/packer.hpp"
#include "cluster/shared_watch/shared_source.hpp"

namespace amble::cluster {

/// A source, as all workers know it.
using SourceKey = Id<struct SourceKeyTag, std::uint64_t>;

inline SourceKey source_key(std::string_view name) {
    return {hash64(name)};
}

void follow_watch_tables(ChangeLog& changes);

/// Does for the tables of `amble watch` what `Packer` does for those of every job.
class WatchPacker {
public:
    struct Source {
        SourceKey key;
        /// The site whose owner may write it.
        SiteKey owner;
    };
    /// Nothing for a source that is not to be sent.
    using SourceOf = std::function<std::optional<Source>(watch::SourceId)>;

    /// A copy's record goes too if it was fetched from `new_since` on, and by this workspace.
    WatchPacker(sql::Database& database, const Packer& packer, SourceOf source_of, Time new_since)
        : database_(database),
          packer_(packer),
          source_of_(std::move(source_of)),
          new_since_(new_since) {}

    void pack(Batch& batch);

private:
    void pack_sources(Batch& batch);
    void pack_sitemaps(Batch& batch);
    void pack_pages(Batch& batch);
    void pack_changes(Batch& batch);
    /// Adds the copy's record to the batch if it is new.
    std::optional<SharedCopy> share(Batch& batch, const Source& source, bool is_sitemap, UrlKey key,
                                    const std::optional<StoredCopy>& copy);
    std::optional<UrlKey> key_of_sitemap(std::optional<watch::SitemapId> sitemap);

    sql::Database& database_;
    const Packer& packer_;
    SourceOf source_of_;
    Time new_since_;
};

}  // namespace amble::cluster
