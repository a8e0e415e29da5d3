#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/loop/run_context.hpp"
#include "engine/loop/scheduler.hpp"
#include "jobs/crawl/crawl_settings.hpp"

namespace amble::crawl {

/// What owners say about whole sites, in robots.txt and in TDMRep's file, and what that means for
/// the crawl's purpose.
class OwnerPreferences {
public:
    /// A workspace keeps its purpose until a run gives another: forgetting a flag once must not
    /// spoil a corpus.
    OwnerPreferences(RunContext& run, Scheduler& scheduler, const CrawlSettings& settings);

    std::optional<robots::Purpose> purpose() const { return purpose_; }
    bool withhold(robots::UsagePreferences preferences) const {
        return purpose_ && preferences.withhold_from(*purpose_);
    }

    /// Calls back, perhaps at once, when all that bears on the purpose has been read. It must not
    /// be called again for the origin until then.
    void consult(const Url& url, std::function<void()> then);
    /// As far as has been read.
    robots::UsagePreferences preferences_for(const Url& url) const;

private:
    class TdmTask;

    struct TdmRule {
        std::string pattern;
        bool is_reserved = false;
    };

    Sites& sites_;
    Scheduler& scheduler_;
    std::optional<robots::Purpose> purpose_;
    /// By origin.
    StringMap<std::vector<TdmRule>> tdm_rules_;
};

}  // namespace amble::crawl
