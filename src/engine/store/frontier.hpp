#pragma once

#include <memory>
#include <optional>
#include <queue>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/store/key_map.hpp"
#include "engine/store/page_rows.hpp"

namespace amble {

/// How a URL came to be queued. A site's URLs go in this order, but for those that pages embed,
/// which have a lane of their own. Workspaces store the numbers.
enum class QueuedAs {
    /// What a page embeds. Its depth counts the files between the two.
    asset = 0,
    redirect = 1,
    /// For a refresh: a start page, or one that has been seen to change.
    changing = 2,
    link = 3,
    /// In a sitemap. It waits for the links, one of which may give it its true depth.
    listed = 7,
    /// For a refresh: any other page.
    revisit = 4,
    /// A link whose name is a file's.
    document = 8,
    /// A page that failed in an earlier run. It goes late, so as not to hold up the rest again.
    second_chance = 5,
    /// It seems to lead into a trap. It goes last, since the rest may yet show otherwise.
    doubted = 6,
};

constexpr bool is_revisit(QueuedAs kind) {
    return kind == QueuedAs::changing || kind == QueuedAs::revisit;
}

/// A site has a queue for each. A URL may stand in both, and is taken from only one.
enum class Lane { pages, embeds };

/// What the URLs that were found together have in common.
struct Provenance {
    QueuedAs kind = QueuedAs::link;
    int depth = 0;
    /// A start URL, or where one redirects.
    bool from_start = false;
    std::string referrer;
    /// The URLs that redirected here.
    std::vector<UrlKey> chain;
    /// The trap that the referrer counted against.
    std::optional<TrapKey> trap;
};

/// Also the columns of a cluster's `urls` and `inbox`, which have a row for each URL.
extern const sql::Table<Provenance> frontier_table;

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
    static constexpr int most_skip_reasons = 20;

    explicit Frontier(sql::Database& database) : database_(database) {}

    /// To resume: mark each finished page, then `load`. A stale page is one that the refresh that
    /// is under way has not reached.
    void mark_done(UrlKey key);
    void mark_stale(UrlKey key);
    void load();
    /// Deletes what a refresh queued. Call it before `load`, or when the run is over.
    void drop_revisits();

    /// Whether queueing the URL so would be news: it is unknown, was skipped, or waits at a
    /// greater depth or only in the other lane.
    bool would_gain(UrlKey key, QueuedAs kind, int depth) const;
    /// Whether it is being fetched, or has been.
    bool is_taken(UrlKey key) const;
    /// Whether it waits or is taken.
    bool has_queued(UrlKey key) const;
    /// Whether a sitemap has it, and it was not done when this run began.
    bool is_listed(UrlKey key) const { return has_flag(key, Flag::listed); }
    /// Queues the URLs, even those that were taken before. Revisits go in the order added.
    void add(SiteId site, const Provenance& provenance, std::span<const std::string_view> urls);

    /// Notes that another worker's queue has the URL, so that it is not sent there twice.
    void add_elsewhere(UrlKey key, QueuedAs kind, int depth);
    /// As `would_gain`, for a URL that comes from another worker to this queue.
    bool would_gain_here(UrlKey key, QueuedAs kind, int depth) const;
    /// Empties the queue of a site that has no URL taken. See `make_shareable`.
    void drop(SiteId site);
    /// For a worker, before its frontier is made: empties the table, and indexes it by site.
    static void make_shareable(sql::Database& database);
    /// Notes that a URL was met and not queued. Each counts once, under its first reason, and
    /// only then is the result true.
    bool skip(UrlKey key, int reason);
    std::uint64_t skipped(int reason) const {
        return skipped_.at(static_cast<std::size_t>(reason));
    }

    /// Passes over the site's first URLs for this run while they lie deeper. They still wait.
    void pass_over_deeper(SiteId site, int depth);
    /// The same for all that stands before the site's revisits. False if there was nothing.
    bool pass_over_to_revisits(SiteId site);
    /// The lane's next URL, which stays in it. Valid until the next call that changes the lane.
    const QueuedUrl* peek(SiteId site, Lane lane);
    /// Takes what `peek` gave.
    QueuedUrl take(SiteId site, Lane lane);
    /// Marks a URL as done that was fetched without being taken. True if it was waiting.
    bool take_out_of_turn(SiteId site, UrlKey key);
    /// Ends a taken URL's turn. With `keep`, the next run finds it queued again.
    void settle(const QueuedUrl& url, bool keep);

    /// Frees the memory of the site's URLs until the next `peek`.
    void put_away(SiteId site);

    /// Not counting those that are taken.
    std::uint64_t waiting(SiteId site) const;
    /// Of those, how many are embeds.
    std::uint64_t embeds_waiting(SiteId site) const;
    /// The kind of the lane's first batch, without reading it. Nothing if there is none.
    std::optional<QueuedAs> first_kind(SiteId site, Lane lane) const;

private:
    /// A batch's place in its queue, in one word: a link to another site is a batch of its own.
    class Ticket {
    public:
        Ticket(QueuedAs kind, int depth, BatchId batch);

        QueuedAs kind() const;
        /// No more than the true depth.
        int depth() const { return static_cast<int>((bits_ >> 40) & deepest); }
        BatchId batch() const { return {static_cast<std::int64_t>(bits_ << 24 >> 24)}; }

        auto operator<=>(const Ticket&) const = default;

    private:
        static constexpr int deepest = (1 << 20) - 1;

        std::uint64_t bits_;
    };

    using Tickets = std::priority_queue<Ticket, std::vector<Ticket>, std::greater<>>;

    struct Queue {
        Tickets pages;
        Tickets embeds;
        std::uint64_t waiting = 0;
        std::uint64_t embeds_waiting = 0;

        Tickets& of(Lane lane) { return lane == Lane::pages ? pages : embeds; }
        void push(QueuedAs kind, int depth, BatchId batch);
    };

    enum class Flag : std::uint8_t { in_embeds = 1, embed_elsewhere = 2, listed = 4 };

    struct Contents {
        std::string urls;
        QueuedUrl first;
    };

    /// A batch that has been read, and is not yet done.
    struct OpenBatch {
        /// Null while it is put away.
        std::unique_ptr<Contents> contents;
        std::uint32_t next = 0;
        /// Its taken URLs, and one more while it is in its queue.
        int holds = 1;
        bool keep = false;
    };

    Queue& queue_of(SiteId site);
    std::uint8_t mark_elsewhere(UrlKey key) const;
    bool has_flag(UrlKey key, Flag flag) const;
    void set_flag(UrlKey key, Flag flag, bool is_set);
    void count_out_of_embeds(Queue& queue, UrlKey key);
    void mark_queued(Queue& queue, UrlKey key, QueuedAs kind, int depth);
    OpenBatch& open(BatchId id);
    void release(BatchId id);

    sql::Database& database_;
    KeyMap<std::uint8_t> seen_;
    /// Null until there is any.
    std::unique_ptr<KeyMap<std::uint8_t>> elsewhere_;
    /// Likewise. A crawl of pages alone sets none.
    std::unique_ptr<KeyMap<std::uint8_t>> flags_;
    std::vector<Queue> queues_;
    std::unordered_map<BatchId, OpenBatch> open_;
    std::array<std::uint64_t, most_skip_reasons> skipped_{};
};

}  // namespace amble
