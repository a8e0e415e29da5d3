#pragma once

#include <optional>

#include "jobs/watch/page_round.hpp"
#include "jobs/watch/site_listing.hpp"

namespace amble::watch {

/// One site's part of a visit: robots.txt, then its sitemaps, then its due pages.
class SiteWatch {
public:
    /// Begins at once. The arguments must outlive it, and it must outlive the engine's run.
    SiteWatch(VisitContext& context, const Source& source);
    SiteWatch(const SiteWatch&) = delete;
    SiteWatch& operator=(const SiteWatch&) = delete;

    /// Whether no earlier visit has found any of its pages.
    bool is_baseline() const;
    /// After the run: adds its counts and problems. False if the site could not be watched at all.
    bool report_to(Digest& digest);

    bool is_under_way() const;
    bool is_at_page_limit() const { return round_ && round_->is_at_page_limit(); }
    const std::string& name() const { return source_.name; }
    /// The host on which the site answered.
    std::string_view host() const { return site_.host(); }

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
    /// The site of its start.
    SiteId owner_;
    bool is_located_ = false;
    /// It gave no answer at all.
    bool is_silent_ = false;
    Url site_;
    Time listed_at_;
    Problems problems_;
    std::optional<SiteListing> listing_;
    std::optional<PageRound> round_;
};

}  // namespace amble::watch
