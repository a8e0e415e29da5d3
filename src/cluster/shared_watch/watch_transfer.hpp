#pragma once

#include <list>

#include "cluster/shared_watch/source_import.hpp"
#include "cluster/shared_watch/watch_packer.hpp"
#include "cluster/worker/cluster_coordinator.hpp"
#include "jobs/watch/site_watch.hpp"

namespace amble::cluster {

/// A visit's sources, each of which goes with the site of its start. One that moves in mid-visit is
/// taken up as after a restart: its sitemaps are asked for again, and its pages are not.
class WatchTransfer final : public SiteTransfer {
public:
    /// The arguments must outlive it.
    WatchTransfer(ClusterCoordinator& coordinator, watch::VisitContext& context,
                  const std::vector<watch::Source>& sources);

    void fetch(pg::Connection& connection, const std::vector<SiteKey>& sites,
               const Dispatch& dispatch) override;
    void fetch_news(pg::Connection& /*connection*/, const std::vector<SiteKey>& /*noticed*/,
                    const ClusterState& /*cluster_state*/, const Dispatch& /*dispatch*/) override {}

    void open(SiteId site) override;
    bool has_work(SiteId /*site*/) const override { return false; }
    bool is_under_way(SiteId site) const override;
    void drop(SiteId site) override;
    std::vector<SiteId> pack(Batch& batch, const Packer& packer, bool is_last) override;
    std::optional<SharedPlace> original_of(const ArchivePlace& place) const override {
        return copies_.original_of(place);
    }
    SiteId owner_of(const PageRow& page) override;
    // Each source has its share of `--max-pages` from the start.
    std::size_t short_of_room() const override { return 0; }
    void use_room() override {}

private:
    struct Visited {
        Visited(watch::VisitContext& context, const watch::Source& own_source)
            : source(own_source), watch(context, own_source) {}
        const watch::Source& source;
        watch::SiteWatch watch;
    };

    SiteKey key_of_site(SiteId site) const;
    void report(Batch& batch, SiteId site, Visited& visited);

    ClusterCoordinator& coordinator_;
    watch::VisitContext& context_;
    JobEnvironment& engine_;
    const Path folder_;
    const Time started_at_;
    /// It does not change, so the thread of `BatchSync` reads it too.
    std::unordered_map<SiteKey, std::vector<const watch::Source*>> sources_;
    BorrowedCopies copies_;
    std::optional<SourceImport> import_;
    std::unordered_map<watch::SourceId, std::pair<SourceKey, SiteId>> owners_;
    /// Those that have not been reported on.
    std::unordered_map<SiteId, std::list<Visited>> visited_;
};

}  // namespace amble::cluster
