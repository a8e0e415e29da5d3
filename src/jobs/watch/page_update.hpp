#pragma once

#include <optional>
#include <string>

#include "jobs/watch/comparison.hpp"
#include "jobs/watch/watched_rows.hpp"

namespace amble::watch {

/// What a good response holds.
struct Reading {
    StoredCopy copy;
    std::string title;
    Comparison comparison;
    /// Why the last copy could not be read to compare it, or empty.
    std::string lost_copy;
};

/// Turns the answers for one page into its new state, its versions and at most one change.
/// After any redirects, exactly one of the other methods ends it and writes the rows.
class PageUpdate {
public:
    PageUpdate(sql::Database& database, VisitId visit, WatchedPage page)
        : database_(&database), visit_(visit), page_(std::move(page)) {}

    const WatchedPage& page() const { return page_; }

    void was_requested(Time at);
    void redirected(int status, const Url& target);
    std::size_t redirects() const { return redirects_; }

    void read(Reading reading);
    void not_modified(const ResponseHead& head);
    /// 404 or 410.
    void missing();
    /// The last redirect leads to a page that is watched in its own right, or to another site.
    void led_away(const Url& target, bool is_watched);
    /// The page stays due, so the next visit tries it again.
    void failed(Trouble trouble);

private:
    bool is_new_detour(const Reading& reading) const;
    void arrive(const Comparison& comparison);
    void settle(std::optional<Trouble> trouble);
    void save();

    sql::Database* database_;
    VisitId visit_;
    WatchedPage page_;
    std::optional<Time> requested_at_;
    std::size_t redirects_ = 0;
    /// Where the permanent redirects at the start of the chain lead.
    std::string moved_to_;
    bool has_temporary_redirect_ = false;
    bool is_settled_ = false;
    std::optional<ChangeKind> change_;
    std::string diff_;
};

}  // namespace amble::watch
