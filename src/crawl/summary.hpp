#pragma once

#include <string>
#include <vector>

#include "crawl/tally.hpp"
#include "engine/run_totals.hpp"

namespace amble::crawl {

/// The limit that URLs are still waiting behind.
enum class Limit { none, pages, depth };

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
    Bytes archive_size;
    /// Why the crawl could not be done, or empty.
    std::string failure;
    Limit limit = Limit::none;
    std::vector<LeftSite> left;

    /// Of the pages that this run archived, decoded.
    Bytes average_page_size() const {
        return {tally.archived == 0 ? 0 : tally.archived_size.count / tally.archived};
    }
};

/// For a terminal, with what to run next.
std::string to_text(const Summary& summary);
std::string to_json(const Summary& summary);

}  // namespace amble::crawl
