#pragma once

#include "jobs/crawl/changes.hpp"
#include "jobs/crawl/crawl_queue.hpp"
#include "jobs/crawl/crawl_settings.hpp"
#include "jobs/crawl/traps/trap_detector.hpp"

namespace amble::crawl {

/// One round of revisits, which may take several runs.
class Refresh {
public:
    /// Decides whether this run begins a round. Make it before the frontier is loaded.
    Refresh(RunContext& run, const CrawlSettings& settings, CrawlQueue& queue, Time now);

    bool is_under_way() const { return began_.has_value(); }
    /// Nothing if none is under way.
    std::optional<RoundId> round() const;
    /// Whether a round is under way that has not reached the page.
    bool is_stale(const PageRow& page) const { return began_ && page.fetched_at < *began_; }
    /// How many pages the round has revisited or found.
    std::uint64_t pages_reached() const { return pages_reached_; }
    void count_page() { ++pages_reached_; }
    /// Queues a new round's pages, those that change most first, without the known dead ends.
    void queue_pages(const traps::TrapDetector& traps);
    /// The same for stale pages that another worker has handed over.
    void queue_pages(std::span<const PageRow> pages, const traps::TrapDetector& traps);
    /// The run had nothing left to do.
    void end_round();

private:
    struct Revisit;

    static Revisit revisit_of(const PageRow& page);
    void begin_if_due(Time now);
    void queue(std::vector<Revisit> revisits);
    bool deserves_revisit(const PageRow& page, const traps::TrapDetector& traps) const;
    bool is_dead_end(const PageRow& page, const traps::TrapDetector& traps) const;

    RunContext& run_;
    const CrawlSettings& settings_;
    CrawlQueue& queue_;
    std::optional<Time> began_;
    bool is_new_ = false;
    std::uint64_t pages_reached_ = 0;
};

}  // namespace amble::crawl
