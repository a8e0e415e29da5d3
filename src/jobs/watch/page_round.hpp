#pragma once

#include "jobs/watch/agenda.hpp"
#include "jobs/watch/link_finder.hpp"
#include "jobs/watch/page_recorder.hpp"
#include "jobs/watch/site_listing.hpp"

namespace amble::watch {

/// Fetches one source's due pages, a few at a time.
class PageRound {
public:
    /// Begins at once. The references must outlive it, and it must outlive the engine's run.
    PageRound(VisitContext& context, const Source& source, SourceId source_id, const DueRule& due,
              const PageFilter& filter, const SiteListing& listing, SiteId owner);

    VisitContext& context() const { return context_; }
    const Source& source() const { return source_; }
    const std::string& chosen_lists() const { return chosen_lists_; }
    const PageFilter& filter() const { return filter_; }
    /// For `Request::owner`.
    SiteId owner() const { return owner_; }

    // For a `PageCheck`. If the first gives false, and after either of the others, it has ended.
    bool follow(PageRecorder& recorder, const Reply& redirect);
    void end_at_refresh(PageRecorder& recorder);
    void page_done(const PageRecorder& recorder);

    bool is_under_way() const { return open_ > 0; }
    bool is_at_page_limit() const { return is_at_page_limit_; }
    /// See `LinkFinder::left_out`.
    std::string link_left_out() const { return links_ ? links_->left_out() : ""; }

private:
    struct DuePage {
        /// Under `--max-pages` the page that has waited longest goes first, so that each gets its
        /// turn.
        VisitId last_tried;
        Due due;
        Time read_at;
        WatchedId page;

        auto operator<=>(const DuePage&) const = default;
    };

    void fill();
    void take_link(const FoundLink& link);
    /// False if the page is done without a request.
    bool request(PageRecorder recorder);
    bool is_wanted(const PageUpdate& update, const Url& url) const;
    bool may_ask_for(PageUpdate& update, const Url& url);
    bool is_listed_elsewhere(const PageUpdate& update, const Url& target) const;

    VisitContext& context_;
    const Source& source_;
    SourceId source_id_;
    std::string chosen_lists_ = source_.chosen_lists();
    const PageFilter& filter_;
    const SiteListing& listing_;
    SiteId owner_;
    std::optional<LinkFinder> links_;

    /// A heap, with the next page on top.
    std::vector<DuePage> due_;
    /// Sorted.
    std::vector<UrlKey> listed_;
    int open_ = 0;
    int most_open_ = 1;
    /// By this visit.
    std::uint64_t tried_ = 0;
    /// By the site's own `max-pages`, in this run.
    std::optional<std::uint64_t> pages_left_;
    bool is_at_page_limit_ = false;
    bool has_missing_pages_ = false;
};

}  // namespace amble::watch
