#pragma once

#include <memory>
#include <optional>
#include <unordered_map>

#include "engine/page/cache_entry.hpp"
#include "jobs/crawl/crawl_queue.hpp"
#include "jobs/crawl/crawl_task.hpp"
#include "jobs/crawl/refresh.hpp"
#include "jobs/crawl/tally.hpp"

namespace amble::crawl {

/// Whether a reply to the browser gets a row. A page of the site gets none, or a link to it would
/// no longer be followed.
bool is_browsers_file(const Url& url, const Reply& reply, const CrawlScope& scope);

/// Makes what the browser loads a part of the crawl. Each file gets its row as an embed, and one
/// that the crawl has already is served from the archives. The arguments must outlive it.
class BrowserFiles final : public CacheStore, TaskOwner {
public:
    BrowserFiles(const TaskContext& context, CrawlQueue& queue, const Refresh& refresh,
                 Tally& tally)
        : context_(context), queue_(queue), refresh_(refresh), tally_(tally) {}

    std::optional<CacheEntry> find(CacheKey key, const CacheRequest& wanted) const override;
    std::unique_ptr<Task> recorder_for(const CacheRequest& wanted) override;
    void keep(CacheKey /*key*/, const CacheEntry& /*entry*/, const Reply& /*reply*/) override {}

    /// The site whose page last asked for a file of this one, or else the site itself.
    SiteId asker_of(SiteId site) const;

private:
    void answered(CrawlItem& item, const PageRecorder::Answer& answer) override;
    /// The page's record of its requests has it, and the crawl then queues it like any embed.
    void refused(CrawlItem& /*item*/, const Refusal& /*refusal*/) override {}

    const TaskContext& context_;
    CrawlQueue& queue_;
    const Refresh& refresh_;
    Tally& tally_;
    std::unordered_map<SiteId, SiteId> askers_;
};

}  // namespace amble::crawl
