#pragma once

#include <array>
#include <deque>
#include <unordered_map>

#include "engine/loop/run_context.hpp"
#include "engine/loop/scheduler.hpp"
#include "jobs/audit/audit_settings.hpp"
#include "jobs/audit/checks/model.hpp"
#include "jobs/audit/family_queue.hpp"

namespace amble::audit {

/// A URL that has been taken from the backlog.
struct AuditItem {
    UrlId url;
    Purpose purpose = Purpose::page;
    /// Whether it takes up room under a cap.
    bool is_counted = false;
    /// The page was requested before in this audit.
    bool is_repeat = false;
};

/// As far as the page itself tells.
bool seems_indexable(const Model& model, UrlId id);

/// How the audit came to a URL.
struct Route {
    /// The depth of what no chain of links from the start is known to reach.
    static constexpr std::uint16_t no_depth = 0xffff;

    std::optional<UrlId> referrer;
    std::uint16_t depth = no_depth;
    /// Redirects in a row.
    std::uint8_t hops = 0;
    ReferenceKind kind = ReferenceKind::link;
    /// The start URL, or where it redirects.
    bool from_start = false;
    /// An old URL of the redirect map, or where it redirects.
    bool is_mapped = false;
    /// One of those redirects set a cookie.
    bool has_cookie = false;

    /// The route to what `source`, at the end of this one, refers to.
    Route onward(UrlId source, ReferenceKind how) const;
};

/// What an audit has yet to request, within its caps. Each host's URLs wait in queues, and the
/// first queue that has one goes first. A URL is taken once, unless it later turns out to matter
/// more: a file that is also linked as a page.
///
/// Pages go in this order: those that the user named and the hops of redirects, those that are both
/// linked and in a sitemap, the rest of the sitemaps, and then the others as `FamilyQueue` has it.
class Backlog {
public:
    /// `mapped_pages` are those of a redirect map, which count towards no cap.
    enum class Queue : std::uint8_t { probes, pages, mapped_pages, sitemap_pages, files, outside };

    /// What the caps and `--max-depth` left out.
    struct Unread {
        std::uint64_t pages = 0;
        std::uint64_t deep_pages = 0;
        std::uint64_t files = 0;
    };

    static Purpose purpose_of(Queue queue);

    /// The arguments must outlive it.
    Backlog(RunContext& run, Scheduler& scheduler, const AuditSettings& settings,
            const Model& model)
        : run_(run), scheduler_(scheduler), settings_(settings), model_(model) {}

    /// Whether `add` would change anything. It spares the work of judging a URL again.
    bool is_news(UrlId id, Queue queue, const Route& route) const;
    void add(UrlId id, const Url& url, Queue queue, const Route& route);
    /// Call it for each page that links to a page. What nearly all link to, as a footer does, goes
    /// early, since a fault there is a fault of the whole site.
    void note_link(UrlId id, const Url& url);
    /// Takes a URL at once, without counting it against a cap. Nothing if it was already taken.
    std::optional<AuditItem> claim(UrlId id, Purpose purpose, const Route& route);
    /// Takes a page a second time, but never a third.
    std::optional<AuditItem> repeat(UrlId id);
    std::optional<AuditItem> take(SiteId site);
    /// Returns the item's place under its cap, because it needed no request.
    void refund(AuditItem& item);
    /// Learns from an item that has ended, as the model now has it.
    void settle(const AuditItem& item);

    /// `take` skips a queue while it is held.
    void hold(Queue queue, bool is_held);
    /// Nothing more is taken.
    void close() { is_closed_ = true; }

    const Route& route(UrlId id) const { return entries_.at(id.value).route; }
    /// Whether the URL has since been taken again for a higher purpose, as a page instead of a
    /// file.
    bool is_superseded(const AuditItem& item) const;
    /// Whether the start URL leads to it, and it has yet to be taken.
    bool is_waiting_from_start(UrlId id) const;
    /// Whether any waits that may yet be taken.
    bool has_pages() const;
    bool has_any() const;
    /// As many as `--max-pages` has room for. At that limit, all that it leaves out.
    std::uint64_t pages_waiting() const;
    Unread unread() const;

private:
    static constexpr std::size_t queue_count = 6;

    struct Entry {
        Route route;
        SiteId site;
        /// Only for a page.
        FamilyKey family;
        /// A bit for each queue that it was added to.
        std::uint8_t queues = 0;
        std::optional<Purpose> taken_as;
        /// From different pages, until it is promoted.
        std::uint16_t links = 0;
        bool was_promoted = false;
        bool is_too_deep = false;
        bool was_repeated = false;
        bool is_under_way = false;
        bool was_promising = false;

        bool is_in(Queue queue) const { return (queues & bit(queue)) != 0; }
        bool is_a_page() const {
            return is_in(Queue::pages) || is_in(Queue::mapped_pages) || is_in(Queue::sitemap_pages);
        }
        bool covers(Purpose purpose) const { return taken_as && *taken_as <= purpose; }
    };

    static constexpr std::uint8_t bit(Queue queue) {
        return static_cast<std::uint8_t>(1U << std::to_underlying(queue));
    }

    Entry& entry_of(UrlId id);
    void enqueue(UrlId id, Queue queue);
    void lower_depth(UrlId first, std::uint16_t depth);
    bool is_within_depth(const Entry& entry) const;
    bool is_open(Queue queue) const;
    bool may_take(Queue queue) const { return is_open(queue) && (held_ & bit(queue)) == 0; }
    bool has_waiting(Queue queue) const;
    std::optional<AuditItem> take_from(Queue queue, SiteId site);
    std::optional<AuditItem> take_unlisted(SiteId site);
    std::optional<AuditItem> accept(UrlId id, Queue queue);
    void wake(Queue queue);

    RunContext& run_;
    Scheduler& scheduler_;
    const AuditSettings& settings_;
    const Model& model_;
    /// By `UrlId`.
    std::deque<Entry> entries_;
    /// A URL may be left standing in one queue after it was taken from another.
    std::array<std::unordered_map<SiteId, std::deque<UrlId>>, queue_count> queues_;
    /// The rest of `Queue::pages`.
    std::unordered_map<SiteId, FamilyQueue> unlisted_;
    std::uint8_t held_ = 0;
    bool is_closed_ = false;
    std::uint64_t pages_taken_ = 0;
    std::uint64_t pages_read_ = 0;
    std::uint64_t files_taken_ = 0;
    std::uint64_t pages_waiting_ = 0;
    /// Those of them that a sitemap lists.
    std::uint64_t listed_waiting_ = 0;
};

}  // namespace amble::audit
