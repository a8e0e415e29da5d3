#pragma once

#include "crawl/reading.hpp"
#include "engine/task.hpp"
#include "store/frontier.hpp"

namespace amble::crawl {

class Crawl;

/// A URL from the time that it is taken off the frontier until it is settled.
struct Turn {
    SiteId site;
    QueuedUrl queued;
    /// Whether it holds a reservation in the page budget.
    bool is_reserved = false;

    bool is_asset() const { return queued.provenance.kind == QueuedAs::asset; }
    int depth() const { return queued.provenance.depth; }
};

/// Fetches and reads one page or asset, and hands the result to the crawl.
class PageTask final : public Task {
public:
    PageTask(Crawl& crawl, Url url, Turn turn, ReadingRules rules);

    bool wants_body(const ResponseHead& head) const override;
    void examine(const Reply& reply) override;
    void answered(Reply& reply) override;
    void refused(const Refusal& refusal) override;

private:
    Crawl& crawl_;
    Turn turn_;
    ReadingRules rules_;
    Reading reading_;
};

}  // namespace amble::crawl
