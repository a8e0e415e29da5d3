#pragma once

#include "cluster/schema/batch.hpp"
#include "cluster/schema/packer.hpp"
#include "cluster/worker/messages.hpp"

namespace amble::cluster {

/// What a job keeps about a site, and how that passes between the database and a worker.
class SiteTransfer {
public:
    virtual ~SiteTransfer() = default;

    // On the thread of `BatchSync`, so these touch the job only through `deliver`. After
    // `pg::Unavailable` the sites are dropped, and fetched again.
    virtual void fetch(pg::Connection& connection, const std::vector<SiteKey>& sites,
                       const Dispatch& dispatch) = 0;
    /// `noticed` are sites whose inbox may have grown.
    virtual void fetch_news(pg::Connection& connection, const std::vector<SiteKey>& noticed,
                            const ClusterState& cluster_state, const Dispatch& dispatch) = 0;

    // On the engine's thread.
    /// All of the site has come.
    virtual void open(SiteId site) = 0;
    /// Beyond what the gate has of it.
    virtual bool has_work(SiteId site) const = 0;
    /// Whether one of its requests has yet to end or be refused.
    virtual bool is_under_way(SiteId site) const = 0;
    /// The site has gone to another worker.
    virtual void drop(SiteId site) = 0;
    /// Adds the job's own rows. Gives the sites whose fence they need.
    virtual std::vector<SiteId> pack(Batch& /*batch*/, const Packer& /*packer*/, bool /*is_last*/) {
        return {};
    }
    /// For `Packer::Mapping`.
    virtual std::optional<SharedPlace> original_of(const ArchivePlace& /*place*/) const {
        return std::nullopt;
    }
    virtual SiteId owner_of(const PageRow& page) { return page.site; }

    /// How many wait for room under `--max-pages`.
    virtual std::size_t short_of_room() const = 0;
    /// Wakes those: there may be more room, or none for ever, or their site is leaving.
    virtual void use_room() = 0;
};

}  // namespace amble::cluster
