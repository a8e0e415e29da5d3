#pragma once

#include <memory>

#include "engine/store/frontier.hpp"

namespace amble::crawl {

/// A URL from the time that it is taken off the frontier until it is settled.
struct CrawlItem {
    SiteId site;
    QueuedUrl queued;
    /// Whether it holds a reservation in the page budget.
    bool is_reserved = false;
    /// For a revisit: what the last request gave.
    std::shared_ptr<const PageRow> previous;

    bool is_asset() const { return queued.provenance.kind == QueuedAs::asset; }
    int depth() const { return queued.provenance.depth; }
};

}  // namespace amble::crawl
