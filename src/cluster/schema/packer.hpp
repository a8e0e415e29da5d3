#pragma once

#include <unordered_set>

#include "cluster/schema/batch.hpp"
#include "cluster/schema/change_log.hpp"
#include "cluster/schema/shared_rows.hpp"
#include "engine/store/workspace.hpp"

namespace amble::cluster {

/// Turns the rows that `ChangeLog` lists into a batch's. Their archive records must be on disk.
class Packer {
public:
    /// From the workspace's ids and clock to the cluster's.
    struct Mapping {
        WorkspaceId workspace;
        std::function<WorkerId(RunId)> worker_of;
        std::function<SiteKey(SiteId)> key_of_site;
        std::function<SiteId(std::string_view host)> site_of_host;
        /// The site whose owner may write this page. Its own, if this is not set.
        std::function<SiteId(const PageRow&)> owner_of;
        /// Where the original lies, for a record that the workspace has only a copy of.
        std::function<std::optional<SharedPlace>(const ArchivePlace&)> original_of;
        /// How far the database's clock is ahead of the workspace's.
        Duration clock_offset{};
    };

    Packer(Workspace& workspace, Mapping mapping)
        : workspace_(workspace), database_(workspace.database()), mapping_(std::move(mapping)) {}

    /// Gives the sites whose rows it packed, or whose own row has changed. The database takes a
    /// site's pages only from a batch that has the site in `in_sites`.
    std::unordered_set<SiteId> pack(Batch& batch, const ChangeLog& changes);
    void pack_page(Batch& batch, const PageRow& page, SiteId owner);

    ArchiveKey key_of_archive(ArchiveId archive) const;
    /// The record's gzip member. Nothing if its file has been moved away.
    std::optional<std::string> record_at(const ArchivePlace& place) const;
    std::optional<SharedPlace> shared_place(const std::optional<ArchivePlace>& place) const;

private:
    void pack_traps(Batch& batch, std::unordered_set<SiteId>& sites);
    void pack_log(Batch& batch);
    void pack_robots(Batch& batch);
    void pack_plain(Batch& batch, const sql::AnyTable& table);
    SiteId site_of_origin(std::string_view origin) const;

    Workspace& workspace_;
    sql::Database& database_;
    Mapping mapping_;
};

}  // namespace amble::cluster
