#pragma once

#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "engine/loop/job_environment.hpp"
#include "results/dead_links/recheck_summary.hpp"

namespace amble {

/// Asks again for each dead link, for the URLs that redirect to one, and for those that the last
/// recheck had no clear answer for. Those that were checked longest ago go first.
class Recheck final : public Job {
public:
    /// With `updates_pages`, the answers also replace the rows of `pages`. That is for a job whose
    /// rows outlast its runs.
    Recheck(JobEnvironment& engine, bool updates_pages);

    void refill(SiteId site) override;
    void count(Progress& progress) const override;
    bool is_in_scope(const Url& /*url*/) const override { return true; }
    RecheckSummary summary(const RunTotals& totals) const;

private:
    class Question;

    struct RecheckItem {
        Url url;
        /// As opposed to a redirect on the way to or from one, which the summary does not count.
        bool was_dead = false;
        std::size_t hops = 0;
    };

    void queue(std::string_view url, bool was_dead, std::size_t hops = 0);
    void answered(const RecheckItem& item, const Reply& reply);
    void refused(const RecheckItem& item, const Refusal& refusal);

    RunContext& run_;
    Scheduler& scheduler_;
    bool updates_pages_;
    StringSet credentialed_;
    std::unordered_map<SiteId, std::deque<RecheckItem>> waiting_;
    std::unordered_set<UrlKey> queued_;
    RecheckSummary summary_;
};

}  // namespace amble
