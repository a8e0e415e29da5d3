#pragma once

#include "engine/page/page_task.hpp"
#include "jobs/watch/page_recorder.hpp"
#include "jobs/watch/visit_context.hpp"

namespace amble::watch {

class PageRound;

/// Permission to request one URL.
struct Admission {
    SiteId site;
    /// It has no row yet, and so holds a place in the page budget.
    bool holds_reservation = false;
};

/// Fetches a watched page, wherever on its site it redirects.
class PageCheck final : public PageTask {
public:
    PageCheck(PageRound& round, PageRecorder recorder, const Url& url, Admission admission);

    void annotate(warc::Notes& notes) const override;
    void examine(const Reply& reply) override { recorder_.read(request().url, reply); }
    void answered(Reply& reply) override;
    void refused(const Refusal& refusal) override;

private:
    void redirected(Request& hop) override;

    PageRound& round_;
    VisitContext& context_;
    PageRecorder recorder_;
    Admission admission_;
};

}  // namespace amble::watch
