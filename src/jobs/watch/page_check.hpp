#pragma once

#include "jobs/watch/page_round.hpp"

namespace amble::watch {

/// A whole answer, or one that was cut at our own cap.
bool holds_the_page(const Reply& reply);

/// As `save_page`. If the row tells of a failure, the page's last good copy stays in use.
void save_beside_good_copy(sql::Database& database, const PageRow& row);

/// One request for a watched page: its own URL, or where that redirects.
class PageCheck final : public Task {
public:
    /// With `needs_row`, it takes a place in the page budget.
    PageCheck(PageRound& round, PageUpdate update, const Url& url, SiteId site, bool needs_row);

    void annotate(warc::Notes& notes) const override;
    void examine(const Reply& reply) override;
    void answered(Reply& reply) override;
    void refused(const Refusal& refusal) override;

private:
    void compare_with_copy(const Body& body, const StoredCopy& copy);
    void save_row(const Reply& reply);
    PageRow row_for_revisit(const Reply& reply) const;
    void conclude(const Reply& reply);

    PageRound& round_;
    VisitContext& context_;
    PageUpdate update_;
    SiteId site_;
    bool holds_reservation_;
    /// Where the page's copy is, since a worker may not ask the database.
    Path archive_;
    Reading reading_;
};

}  // namespace amble::watch
