#pragma once

#include "jobs/watch/page_reader.hpp"

namespace amble::watch {

/// Where a page stands in its visit.
struct PageSetting {
    VisitId visit;
    /// The name of its source.
    std::string site;
    Origin origin = Origin::sitemap;
    bool wants_links = false;
};

/// Turns the answers for one page into its new state, its versions and at most one change.
/// After any redirects, exactly one of the other methods ends it and writes the rows.
class PageUpdate {
public:
    PageUpdate(sql::Database& database, PageSetting setting, WatchedPage page)
        : database_(&database), setting_(std::move(setting)), page_(std::move(page)) {}

    const WatchedPage& page() const { return page_; }
    const PageSetting& setting() const { return setting_; }

    void was_requested(Time at);
    void redirected(int status, const Url& target);
    /// By a refresh or a script. `is_as_before`: the copy does so too.
    void sent_on(const Url& target, bool is_as_before);
    std::size_t redirects() const { return redirects_; }

    /// Whether `read` would keep the last copy, since this is a stand-in that has not stayed long.
    bool holds_back(const Reading& reading) const;
    void read(StoredCopy copy, const Reading& reading);
    void not_modified(const ResponseHead& head, const Reading& reading);
    /// 404 or 410. A page that was there and gives 404 waits for `settle_missing_pages`.
    void missing(int status);
    void confirm_gone();
    /// The last redirect leads to a page that is watched in its own right, or to none that is.
    void led_away(const Url& target, bool is_watched);
    /// The page stays due, so the next visit tries it again.
    void failed(Trouble trouble);
    /// The same, and it counts as one more visit of this stand-in. False, and nothing is written,
    /// if it has now stayed long enough to be believed.
    bool failed_for_now(const StandIn& stand_in);

private:
    int visits_with(const StandIn& stand_in) const;
    bool is_new_detour(const StoredCopy& copy, const Reading& reading) const;
    void arrive(const Comparison& comparison);
    void settle(std::optional<Trouble> trouble);
    Dating dating() const;
    void save();

    sql::Database* database_;
    PageSetting setting_;
    WatchedPage page_;

    std::optional<Time> requested_at_;
    std::size_t redirects_ = 0;
    /// Where the permanent redirects at the start of the chain lead.
    std::string moved_to_;
    bool has_temporary_redirect_ = false;
    bool is_settled_ = false;
    std::optional<ChangeKind> change_;
    std::string diff_;
    Evidence evidence_;
};

}  // namespace amble::watch
