#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/loop/run_totals.hpp"
#include "jobs/crawl/changes.hpp"
#include "jobs/crawl/tally.hpp"
#include "jobs/crawl/traps/mirrors.hpp"
#include "jobs/crawl/traps/trap.hpp"
#include "results/gaps/gaps.hpp"

namespace amble::crawl {

/// The limit that URLs are still waiting behind.
/// If several apply, the one listed last is reported.
enum class Limit { none, depth, pages_per_site, pages };

struct LeftSite {
    std::string name;
    std::string reason;
};

/// How a run of a crawl ended.
struct Summary {
    RunTotals run;
    Tally tally;
    /// These three count the whole crawl, not only this run.
    std::uint64_t pages = 0;
    std::uint64_t queued = 0;
    std::size_t sites = 0;
    Path workspace;
    /// The database's address without its password, if this was one of a cluster's workers.
    std::string cluster;
    Bytes archive_size;
    /// Why the crawl could not be done, or empty.
    std::string failure;
    /// That is because the browser would not start.
    bool lacks_browser = false;
    Limit limit = Limit::none;
    std::vector<LeftSite> left;
    std::vector<traps::Trap> traps;
    std::vector<traps::Mirror> mirrors;
    /// That the login of `--cookies` has ended, or never held.
    std::vector<std::string> login_warnings;

    /// Of the whole crawl.
    std::vector<Gap> gaps;
    /// Set if this run was part of a refresh.
    std::optional<ChangeCounts> changes;

    /// Fills in those two.
    void take_findings(sql::Connection& database, bool is_refresh);
    /// Whether the archive lacks nothing that the crawl knows of.
    bool is_complete() const;

    /// Of the pages that this run archived, decoded.
    Bytes average_page_size() const {
        return {tally.archived == 0 ? 0 : tally.archived_size.count / tally.archived};
    }
};

/// Such as "max-depth". Empty for none.
std::string_view flag_of(Limit limit);

/// For a terminal, with what to run next.
std::string to_text(const Summary& summary);
std::string to_json(const Summary& summary);

}  // namespace amble::crawl
