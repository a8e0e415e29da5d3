#include "cluster/shared_watch/watch_transfer.hpp"

#include <fmt/ranges.h>

#include "cluster/shared_watch/source_fetch.hpp"
#include "cluster/worker/site_keys.hpp"
#include "jobs/watch/visit_rows.hpp"

namespace amble::cluster {

WatchTransfer::WatchTransfer(ClusterCoordinator& coordinator, watch::VisitContext& context,
                             const std::vector<watch::Source>& sources)
    : coordinator_(coordinator),
      context_(context),
      engine_(context.engine),
      folder_(coordinator.workspace().folder()),
      started_at_(engine_.loop().now()),
      copies_(coordinator.workspace()) {
    follow_watch_tables(coordinator.changes());
    context.database().run_script("CREATE INDEX IF NOT EXISTS pages_by_site ON pages (site)");
    for (const watch::Source& source : sources) {
        sources_[site_key(engine_.sites().name_of(source.start.url.host()))].push_back(&source);
    }
}

SiteKey WatchTransfer::key_of_site(SiteId site) const {
    return site_key(engine_.sites(), site);
}

void WatchTransfer::fetch(pg::Connection& connection, const std::vector<SiteKey>& sites,
                          const Dispatch& dispatch) {
    const auto own = Workspace::open_to_read(folder_);
    const DispatchStep dispatch_step = [&](std::function<void(SourceImport&)> step) {
        dispatch([this, step = std::move(step)] {
            coordinator_.import([&] { step(import_.value()); });
        });
    };
    for (const SiteKey site : sites) {
        const auto found = sources_.find(site);
        if (found == sources_.end()) {
            continue;
        }
        for (const watch::Source* source : found->second) {
            dispatch([this, site, source] {
                coordinator_.import([&] {
                    import_.emplace(coordinator_.workspace(), engine_.sites(), copies_,
                                    source->name);
                    owners_[import_->id()] = {source_key(source->name),
                                              coordinator_.ownership().find(site).value()};
                });
            });
            fetch_source(connection, *own, *source, dispatch_step);
        }
    }
}

void WatchTransfer::open(SiteId site) {
    import_.reset();
    if (const auto found = sources_.find(key_of_site(site)); found != sources_.end()) {
        for (const watch::Source* source : found->second) {
            visited_[site].emplace_back(context_, *source);
        }
    }
}

bool WatchTransfer::is_under_way(SiteId site) const {
    const auto found = visited_.find(site);
    return found != visited_.end() &&
           std::ranges::any_of(found->second,
                               [](const Visited& visited) { return visited.watch.is_under_way(); });
}

void WatchTransfer::drop(SiteId site) {
    visited_.erase(site);
}

SiteId WatchTransfer::owner_of(const PageRow& page) {
    const auto found = context_.owners.find(page.site);
    return found == context_.owners.end() ? page.site : found->second;
}

std::vector<SiteId> WatchTransfer::pack(Batch& batch, const Packer& packer, bool is_last) {
    std::vector<SiteId> touched;
    const auto source_of = [&](watch::SourceId id) -> std::optional<WatchPacker::Source> {
        const auto found = owners_.find(id);
        if (found == owners_.end()) {
            return std::nullopt;
        }
        const auto [key, site] = found->second;
        if (touched.empty() || touched.back() != site) {
            touched.push_back(site);
        }
        return WatchPacker::Source{key, key_of_site(site)};
    };
    WatchPacker(context_.database(), packer, source_of, started_at_).pack(batch);

    for (auto place = visited_.begin(); place != visited_.end();) {
        auto& [site, sources] = *place;
        const bool has_ended = coordinator_.may_work(site) && !is_under_way(site);
        if (has_ended || (is_last && coordinator_.may_work(site))) {
            for (Visited& visited : sources) {
                report(batch, site, visited);
            }
            touched.push_back(site);
        }
        place = has_ended ? visited_.erase(place) : std::next(place);
    }
    return touched;
}

void WatchTransfer::report(Batch& batch, SiteId site, Visited& visited) {
    Digest digest;
    const bool was_watched = visited.watch.report_to(digest);
    const SiteKey owner = key_of_site(site);
    const std::string& name = visited.source.name;
    batch.add("in_reports", owner, context_.visit, name, digest.counts.listed,
              digest.counts.fetched, digest.counts.unchanged, was_watched,
              visited.watch.is_baseline(), visited.watch.is_at_page_limit());
    int number = 0;
    for (WatchProblem& problem : digest.problems) {
        problem.site = name;
        batch.add(watch::problems_table.fill("in_problems (owner, number, {columns})"), owner,
                  ++number, watch::problems_table.values({context_.visit, problem}));
    }
    if (const SiteId twin = engine_.sites().id_of(visited.watch.host()); twin != site) {
        SiteRow& row = engine_.sites().edit(twin);
        SiteRow shared = row;
        shared.gap = engine_.pace(twin).least_gap();
        row.bytes = {};
        batch.add(sites_table.fill("in_twins (id, {columns})"), key_of_site(twin),
                  sites_table.values(shared));
    }
}

}  // namespace amble::cluster
