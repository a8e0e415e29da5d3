#include "tools/why/job_memory.hpp"

#include "base/temp_folder.hpp"
#include "engine/gate/exclusion_file.hpp"
#include "engine/store/migrate.hpp"
#include "engine/store/queued_urls.hpp"
#include "jobs/crawl/traps/trap_detector.hpp"
#include "jobs/watch/watched_rows.hpp"
#include "results/verify/other_policy.hpp"
#include "results/verify/verify.hpp"

namespace amble::why {

JobMemory::JobMemory(Workspace& workspace, std::string host)
    : database_(workspace.database()),
      job_(job_type_of(workspace)),
      host_(std::move(host)),
      log_reader_(workspace),
      has_all_redirectors_(true) {}

JobMemory::JobMemory(sql::Connection& cluster, const JobType& job, std::string host,
                     ExclusionList exclusions)
    : database_(cluster),
      job_(job),
      host_(std::move(host)),
      sites_(sites_within(cluster, host_)),
      log_reader_(cluster, sites_),
      cluster_exclusions_(std::move(exclusions)),
      has_all_redirectors_(false) {}

verify::Findings JobMemory::findings() {
    verify::Terms terms{.host = host_, .most_listed = 0};
    if (database_.is_cluster()) {
        verify::RequestLogReader wider(database_, with_known_neighbours(database_, sites_));
        return verify::replay(wider, terms);
    }
    terms.restrictions = verify::users_exclusions();
    return verify::replay(log_reader_, terms);
}

ExclusionList JobMemory::exclusions() {
    return cluster_exclusions_ ? *cluster_exclusions_ : or_throw(load_exclusions());
}

void JobMemory::search_links(std::string_view url,
                             const std::function<bool(const LinkingPage&)>& test) {
    // The page that queued it may spare a cluster a pass over all of its pages.
    const auto queued = database_.is_cluster() ? find_queued(database_, url) : std::nullopt;
    const auto finder =
        queued ? find_page_at(database_, queued->provenance.referrer) : std::nullopt;
    if (!finder || !test({.url = finder->url,
                          .nofollow = finder->nofollow,
                          .packed = load_links_at(database_, finder->url)})) {
        search_linking_pages(database_, sites_, test);
    }
}

std::string JobMemory::redirector_of(std::string_view url) {
    if (!redirectors_) {
        redirectors_ = load_redirectors(database_, host_, sites_);
    }
    // Only a pass over all of a cluster's pages finds one on another site. The queue tells if there
    // can be any.
    if (!has_all_redirectors_ && !redirectors_->contains(url)) {
        const auto queued = find_queued(database_, url);
        has_all_redirectors_ = !queued || !queued->provenance.chain.empty();
        if (has_all_redirectors_) {
            redirectors_ = load_redirectors(database_, host_, std::nullopt);
        }
    }
    const auto found = redirectors_->find(url);
    return found == redirectors_->end() ? "" : found->second;
}

bool JobMemory::has_queued(std::string_view text,
                           const std::function<bool(std::string_view)>& test) {
    bool is_found = false;
    each_queued(database_, sites_, text,
                [&](std::string_view url, int /*depth*/) { is_found = is_found || test(url); });
    return is_found;
}

std::optional<traps::Trap> JobMemory::trap_holding(const Url& url, std::optional<int> limit) {
    const auto queued = find_queued(database_, url.href());
    std::vector<traps::Trap> known;
    if (queued && !queued->provenance.from_start) {
        known = traps::load_traps_of(database_, queued->site);
    }
    if (known.empty()) {
        return std::nullopt;
    }
    // The crawl's rules work on a workspace. This one has no other site.
    const TempFolder folder;
    sql::Database scratch(folder.path() / Workspace::database_name, sql::Database::Access::create);
    migrate(scratch);
    Frontier frontier(scratch);
    traps::TrapDetector watch(scratch, frontier, limit, wall_time());
    for (traps::Trap& trap : known) {
        watch.remember(std::move(trap));
    }
    each_page_url_of(database_, queued->site, [&](std::string_view page) {
        frontier.mark_done(key_of(page));
        watch.remember(page);
    });
    each_queued(database_, {queued->site}, "", [&](std::string_view other, int depth) {
        frontier.add_elsewhere(key_of(other), QueuedAs::link, depth);
    });
    const traps::Trap* trap = watch.holding({SiteId(), url, queued->provenance}, true);
    return trap ? std::optional(*trap) : std::nullopt;
}

std::optional<std::string> JobMemory::sitemap_of(std::string_view url) {
    if (!sitemaps_) {
        sitemaps_ = watch::load_listing_sitemaps(database_, host_);
    }
    const auto found = sitemaps_->find(url);
    return found == sitemaps_->end() ? std::nullopt : std::optional(found->second);
}

}  // namespace amble::why
