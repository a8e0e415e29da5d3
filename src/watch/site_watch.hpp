#pragma once

#include <optional>

#include "watch/page_round.hpp"
#include "watch/site_listing.hpp"

namespace amble::watch {

/// One site's part of a visit: robots.txt, then its sitemaps, then its due pages.
class SiteWatch {
public:
    /// Begins at once. The arguments must outlive it, and it the engine's run.
    SiteWatch(VisitContext& context, const Source& source);
    SiteWatch(const SiteWatch&) = delete;
    SiteWatch& operator=(const SiteWatch&) = delete;

    /// Whether this visit is its first to find pages, or none has.
    bool is_baseline() const;
    /// After the run: adds its counts and problems. False if the site could not be watched at all.
    bool report_to(Digest& digest);

private:
    void located(const Url& site, const RobotsReading& robots);
    void listed();
    DueRule due_rule() const;
    std::uint64_t count_pages(VisitCounts& counts);
    void add_page_problem(const Standing& page, const Trouble& trouble);

    VisitContext& context_;
    const Source& source_;
    const SiteRules& rules_;
    SourceRow row_;
    Url site_;
    Time listed_at_;
    Problems problems_;
    std::optional<SiteListing> listing_;
    std::optional<PageRound> round_;
};

}  // namespace amble::watch
