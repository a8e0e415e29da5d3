#pragma once

#include <optional>
#include <queue>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "store/page_rows.hpp"
#include "store/seen_set.hpp"

namespace amble {

/// How a URL came to be queued. A site's URLs go in this order. Workspaces store the numbers.
enum class QueuedAs {
    asset = 0,
    redirect = 1,
    link = 2,
    /// A page that failed in an earlier run. It goes last, so as not to hold up the rest again.
    second_chance = 3,
};

/// What the URLs that were found together have in common.
struct Provenance {
    QueuedAs kind = QueuedAs::link;
    int depth = 0;
    /// A start URL, or where one redirects.
    bool from_start = false;
    std::string referrer;
    /// The URLs that redirected here.
    std::vector<UrlKey> chain;
};

using BatchId = Id<struct BatchTag, std::int64_t>;

struct QueuedUrl {
    std::string url;
    UrlKey key;
    Provenance provenance;
    BatchId batch;
};

/// The URLs that wait, in a queue a site, shallowest first, and every URL that was ever met.
///
/// URLs lie in the database in batches, which are never updated: a batch is deleted when all of
/// its URLs are done, and after a restart those that have a row in `pages` are passed over.
class Frontier {
public:
    /// The most distinct reasons that `skip` can tell apart.
    static constexpr int most_skip_reasons = 14;

    explicit Frontier(sql::Database& database) : database_(database) {}

    /// To resume: call `mark_done` for each finished page, then `load`.
    void mark_done(UrlKey key);
    void load();

    /// Whether queueing the URL at this depth would be news: it is unknown, was skipped, or
    /// waits at a greater depth.
    bool would_gain(UrlKey key, int depth) const;
    /// Whether it is being fetched, or has been.
    bool is_taken(UrlKey key) const;
    /// Queues the URLs, even those that were taken before.
    void add(SiteId site, const Provenance& provenance, std::span<const std::string_view> urls);

    /// Notes that a URL was met and not queued. Each counts once, under its first reason.
    void skip(UrlKey key, int reason);
    std::uint64_t skipped(int reason) const {
        return skipped_.at(static_cast<std::size_t>(reason));
    }

    /// The site's next URL, which stays in the queue. Valid until the next call that changes it.
    const QueuedUrl* peek(SiteId site);
    /// Takes what `peek` gave.
    QueuedUrl take(SiteId site);
    /// Ends a taken URL's turn. With `keep`, the next run finds it queued again.
    void settle(const QueuedUrl& url, bool keep);

    /// Not counting those that are taken.
    std::uint64_t waiting(SiteId site) const;
    /// The kind of the site's first batch, without reading it.
    std::optional<QueuedAs> first_kind(SiteId site) const;

private:
    struct Ticket {
        QueuedAs kind;
        int depth;
        BatchId batch;

        auto operator<=>(const Ticket&) const = default;
    };

    struct Queue {
        std::priority_queue<Ticket, std::vector<Ticket>, std::greater<>> tickets;
        std::uint64_t waiting = 0;
    };

    /// A batch that has been read, and is not yet done.
    struct OpenBatch {
        std::string urls;
        std::size_t next = 0;
        QueuedUrl first;
        /// Its taken URLs, and one more while it is in its queue.
        int holds = 1;
        bool keep = false;
    };

    Queue& queue_of(SiteId site);
    void mark_queued(Queue& queue, UrlKey key, int depth);
    OpenBatch& open(BatchId id);
    void release(BatchId id);

    sql::Database& database_;
    SeenSet seen_;
    std::vector<Queue> queues_;
    std::unordered_map<BatchId, OpenBatch> open_;
    std::array<std::uint64_t, most_skip_reasons> skipped_{};
};

}  // namespace amble
