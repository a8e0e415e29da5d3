#pragma once

#include <expected>
#include <vector>

#include "jobs/watch/agenda.hpp"
#include "jobs/watch/page_recorder.hpp"
#include "jobs/watch/source.hpp"
#include "jobs/watch/visit_context.hpp"

namespace amble::watch {

/// Permission to request one URL.
struct Admission {
    SiteId site;
    /// It has no row yet, and so holds a place in the page budget.
    bool holds_reservation = false;
};

/// Fetches one source's due pages, a few at a time.
class PageRound {
public:
    /// Whether a URL is on the source's own site.
    using IsOnSite = std::function<bool(const Url&)>;

    /// Begins at once. The references must outlive it, and it must outlive the engine's run.
    PageRound(VisitContext& context, const Source& source, SourceId source_id, const DueRule& due,
              const PageFilter& filter, IsOnSite is_on_site, SiteId owner);

    VisitContext& context() const { return context_; }
    const Source& source() const { return source_; }
    const PageFilter& filter() const { return filter_; }

    /// For a `PageCheck` that met a redirect. Nothing means that the check ends there: the page is
    /// either done, or requested again once the page budget has room.
    std::optional<Admission> follow(PageRecorder& recorder, const Reply& redirect);
    /// For a `PageCheck` that has ended its page.
    void page_done();

    /// For `Request::owner`.
    SiteId owner() const { return owner_; }
    bool is_under_way() const { return open_ > 0; }
    bool is_at_page_limit() const { return is_at_page_limit_; }
    /// How many pages wait for other workers to leave room under `--max-pages`, and their retry.
    std::size_t short_of_room() const { return short_of_room_.size(); }
    void try_for_room();

private:
    struct DuePage {
        Due due;
        Time read_at;
        WatchedId page;

        auto operator<=>(const DuePage&) const = default;
    };

    enum class NotAdmitted { ended, waits_for_room };

    void fill();
    /// False if the page is done without a request.
    bool request(PageRecorder& recorder, const Url& url);
    std::expected<Admission, NotAdmitted> admit(PageRecorder& recorder, const Url& url);

    VisitContext& context_;
    const Source& source_;
    const PageFilter& filter_;
    IsOnSite is_on_site_;
    SiteId owner_;
    std::vector<std::pair<PageRecorder, Url>> short_of_room_;
    bool is_at_page_limit_ = false;
    /// In reverse order, so the next page is at the back.
    std::vector<DuePage> due_;
    /// Sorted.
    std::vector<UrlKey> listed_;
    int open_ = 0;
    int most_open_ = 1;
};

}  // namespace amble::watch
