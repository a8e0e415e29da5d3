#include "engine/store/frontier.hpp"

#include <algorithm>
#include <climits>
#include <utility>

namespace amble {
namespace {

/// Small enough that thousands of sites can each have a batch in memory.
constexpr std::size_t batch_size = 64;

// What the seen set holds for a URL. From 1 up, it waits at depth 0 and so on.
constexpr std::uint8_t unknown = 0;
constexpr std::uint8_t deepest = 231;
/// Its queue has gone to another worker.
constexpr std::uint8_t dropped = 232;
constexpr std::uint8_t first_skip = 233;
constexpr std::uint8_t stale = 253;
/// It waits for a revisit. Older batches that it stands in must not give it out.
constexpr std::uint8_t due = 254;
constexpr std::uint8_t taken = 255;
static_assert(first_skip + Frontier::most_skip_reasons == stale);

/// Any link gains on a URL that is only embedded or listed.
std::uint8_t waiting_at(QueuedAs kind, int depth) {
    const bool has_depth = kind != QueuedAs::asset && kind != QueuedAs::listed;
    return has_depth ? static_cast<std::uint8_t>(std::min<int>(depth + 1, deepest)) : deepest;
}

constexpr std::array kinds_in_order{QueuedAs::asset,    QueuedAs::redirect,      QueuedAs::changing,
                                    QueuedAs::link,     QueuedAs::listed,        QueuedAs::revisit,
                                    QueuedAs::document, QueuedAs::second_chance, QueuedAs::doubted};

std::uint64_t rank_of(QueuedAs kind) {
    return static_cast<std::uint64_t>(std::ranges::find(kinds_in_order, kind) -
                                      kinds_in_order.begin());
}

bool is_waiting(std::uint8_t mark) {
    return mark != unknown && mark <= deepest;
}

bool is_skipped(std::uint8_t mark) {
    return mark >= first_skip && mark < stale;
}

}  // namespace

const sql::Table<Provenance> frontier_table("frontier", [](sql::Columns& column, Provenance& from) {
    column("kind", from.kind);
    column("depth", from.depth);
    column("from_start", from.from_start);
    column("referrer", from.referrer);
    column("trap", from.trap);
    // A cluster has NULL for an empty chain, and a workspace an empty list.
    const bool is_null = column.in_cluster() && from.chain.empty();
    column.encoded<std::vector<UrlKey>>(
        "chain", from.chain,
        [is_null](const auto& keys) { return is_null ? std::nullopt : std::optional(keys); },
        std::identity());
});

Frontier::Ticket::Ticket(QueuedAs kind, int depth, BatchId batch)
    : bits_(rank_of(kind) << 60 | static_cast<std::uint64_t>(std::min(depth, deepest)) << 40 |
            static_cast<std::uint64_t>(batch.value)) {}

QueuedAs Frontier::Ticket::kind() const {
    return kinds_in_order.at(bits_ >> 60);
}

void Frontier::Queue::push(QueuedAs kind, int depth, BatchId batch) {
    // No number of links is known to lead to a listed page, so any limit on depth keeps it out.
    (kind == QueuedAs::asset ? embeds : pages)
        .emplace(kind, kind == QueuedAs::listed ? INT_MAX : depth, batch);
}

bool Frontier::has_flag(UrlKey key, Flag flag) const {
    return flags_ && (flags_->get(key.value) & std::to_underlying(flag)) != 0;
}

void Frontier::set_flag(UrlKey key, Flag flag, bool is_set) {
    constexpr unsigned never_zero = 0x80;
    if (!flags_) {
        flags_ = std::make_unique<KeyMap<std::uint8_t>>();
    }
    const unsigned bit = std::to_underlying(flag);
    const unsigned others = (flags_->get(key.value) & ~bit) | never_zero;
    flags_->set(key.value, static_cast<std::uint8_t>(is_set ? others | bit : others));
}

void Frontier::mark_done(UrlKey key) {
    seen_.set(key.value, taken);
}

void Frontier::mark_stale(UrlKey key) {
    seen_.set(key.value, stale);
}

void Frontier::load() {
    auto rows = database_.query("SELECT site, kind, depth, id, keys FROM frontier");
    while (rows.next()) {
        const auto kind = rows.get<QueuedAs>(1);
        const int depth = rows.get<int>(2);
        Queue& queue = queue_of(rows.get<SiteId>(0));
        queue.push(kind, depth, rows.get<BatchId>(3));
        for (const UrlKey key : rows.get<std::vector<UrlKey>>(4)) {
            if (is_revisit(kind) ? seen_.get(key.value) == stale : would_gain(key, kind, depth)) {
                mark_queued(queue, key, kind, depth);
            } else if (kind == QueuedAs::listed && !is_taken(key)) {
                set_flag(key, Flag::listed, true);
            }
        }
    }
}

void Frontier::drop_revisits() {
    database_.run("DELETE FROM frontier WHERE kind IN (?, ?)", QueuedAs::changing,
                  QueuedAs::revisit);
}

bool Frontier::would_gain(UrlKey key, QueuedAs kind, int depth) const {
    if (!would_gain_here(key, kind, depth)) {
        return false;
    }
    if (kind == QueuedAs::asset) {
        return !has_flag(key, Flag::embed_elsewhere);
    }
    const std::uint8_t mark = mark_elsewhere(key);
    return mark == unknown || waiting_at(kind, depth) < mark;
}

bool Frontier::would_gain_here(UrlKey key, QueuedAs kind, int depth) const {
    const std::uint8_t mark = seen_.get(key.value);
    if (!is_waiting(mark)) {
        return mark < stale;
    }
    return kind == QueuedAs::asset ? !has_flag(key, Flag::in_embeds)
                                   : waiting_at(kind, depth) < mark;
}

bool Frontier::is_taken(UrlKey key) const {
    return seen_.get(key.value) >= stale;
}

bool Frontier::has_queued(UrlKey key) const {
    const std::uint8_t mark = seen_.get(key.value);
    return (mark != unknown && !is_skipped(mark)) || mark_elsewhere(key) != unknown;
}

std::uint8_t Frontier::mark_elsewhere(UrlKey key) const {
    return elsewhere_ ? elsewhere_->get(key.value) : unknown;
}

void Frontier::add_elsewhere(UrlKey key, QueuedAs kind, int depth) {
    if (kind == QueuedAs::asset) {
        set_flag(key, Flag::embed_elsewhere, true);
        return;
    }
    if (!elsewhere_) {
        elsewhere_ = std::make_unique<KeyMap<std::uint8_t>>();
    }
    elsewhere_->set(key.value, waiting_at(kind, depth));
}

void Frontier::make_shareable(sql::Database& database) {
    database.run_script(
        "DELETE FROM frontier; CREATE INDEX IF NOT EXISTS frontier_by_site ON frontier (site)");
}

void Frontier::drop(SiteId site) {
    for (auto rows = database_.query("SELECT id, keys FROM frontier WHERE site = ?", site);
         rows.next();) {
        open_.erase(rows.get<BatchId>(0));
        for (const UrlKey key : rows.get<std::vector<UrlKey>>(1)) {
            if (const std::uint8_t mark = seen_.get(key.value); is_waiting(mark)) {
                seen_.set(key.value, dropped);
                add_elsewhere(key, QueuedAs::link, mark - 1);
                count_out_of_embeds(queue_of(site), key);
            } else if (mark == due) {
                seen_.set(key.value, stale);
            }
        }
    }
    database_.run("DELETE FROM frontier WHERE site = ?", site);
    queue_of(site) = {};
}

Frontier::Queue& Frontier::queue_of(SiteId site) {
    if (site.value >= queues_.size()) {
        queues_.resize(site.value + 1);
    }
    return queues_[site.value];
}

void Frontier::mark_queued(Queue& queue, UrlKey key, QueuedAs kind, int depth) {
    const std::uint8_t mark = seen_.get(key.value);
    if (is_skipped(mark)) {
        --skipped_.at(mark - first_skip);
    }
    queue.waiting += is_waiting(mark) || mark == due ? 0 : 1;
    if (is_revisit(kind)) {
        seen_.set(key.value, due);
    } else {
        seen_.set(key.value, std::min(is_waiting(mark) ? mark : deepest, waiting_at(kind, depth)));
    }
    if (kind == QueuedAs::listed) {
        set_flag(key, Flag::listed, true);
    } else if (kind == QueuedAs::asset && !has_flag(key, Flag::in_embeds)) {
        set_flag(key, Flag::in_embeds, true);
        ++queue.embeds_waiting;
    }
}

void Frontier::count_out_of_embeds(Queue& queue, UrlKey key) {
    if (has_flag(key, Flag::in_embeds)) {
        set_flag(key, Flag::in_embeds, false);
        --queue.embeds_waiting;
    }
}

void Frontier::add(SiteId site, const Provenance& provenance,
                   std::span<const std::string_view> urls) {
    Queue& queue = queue_of(site);
    while (!urls.empty()) {
        const auto batch = urls.first(std::min(urls.size(), batch_size));
        urls = urls.subspan(batch.size());
        std::vector<UrlKey> keys;
        keys.reserve(batch.size());
        std::string lines;
        for (const std::string_view url : batch) {
            const UrlKey key = key_of(url);
            mark_queued(queue, key, provenance.kind, provenance.depth);
            keys.push_back(key);
            lines.append(url).push_back('\n');
        }
        frontier_table.write(
            database_,
            "INSERT INTO frontier (site, keys, urls, {columns}) VALUES ($1, $2, $3, {values})",
            provenance, site, keys, lines);
        queue.push(provenance.kind, provenance.depth, BatchId{database_.last_row_id()});
    }
}

bool Frontier::skip(UrlKey key, int reason) {
    if (seen_.get(key.value) != unknown) {
        return false;
    }
    ++skipped_.at(static_cast<std::size_t>(reason));
    seen_.set(key.value, static_cast<std::uint8_t>(first_skip + reason));
    return true;
}

Frontier::OpenBatch& Frontier::open(BatchId id) {
    OpenBatch& batch = open_[id];
    if (batch.contents) {
        return batch;
    }
    batch.contents = std::make_unique<Contents>();
    batch.contents->first.batch = id;
    auto row = database_.query(
        frontier_table.fill("SELECT urls, {columns} FROM frontier WHERE id = $1"), id);
    if (row.next()) {
        row.read(batch.contents->urls);
        frontier_table.read(row, batch.contents->first.provenance, 1);
    }
    return batch;
}

void Frontier::pass_over_deeper(SiteId site, int depth) {
    Tickets& tickets = queue_of(site).pages;
    while (!tickets.empty() && tickets.top().depth() > depth) {
        tickets.pop();
    }
}

bool Frontier::pass_over_to_revisits(SiteId site) {
    Tickets& tickets = queue_of(site).pages;
    const std::size_t before = tickets.size();
    while (!tickets.empty() && rank_of(tickets.top().kind()) < rank_of(QueuedAs::revisit) &&
           !is_revisit(tickets.top().kind())) {
        tickets.pop();
    }
    return tickets.size() < before;
}

const QueuedUrl* Frontier::peek(SiteId site, Lane lane) {
    for (Tickets& tickets = queue_of(site).of(lane); !tickets.empty(); tickets.pop()) {
        const Ticket ticket = tickets.top();
        OpenBatch& batch = open(ticket.batch());
        auto& [urls, first] = *batch.contents;
        while (batch.next < urls.size()) {
            const std::size_t end = std::min(urls.find('\n', batch.next), urls.size());
            first.url.assign(urls, batch.next, end - batch.next);
            first.key = key_of(first.url);
            // A URL that moved up the queue also stands in its old batch.
            if (const std::uint8_t mark = seen_.get(first.key.value);
                is_revisit(ticket.kind()) ? mark == due : is_waiting(mark)) {
                return &first;
            }
            batch.next = static_cast<std::uint32_t>(end + 1);
        }
        release(ticket.batch());
    }
    return nullptr;
}

QueuedUrl Frontier::take(SiteId site, Lane lane) {
    Tickets& tickets = queue_of(site).of(lane);
    OpenBatch& batch = open_.at(tickets.top().batch());
    QueuedUrl url = batch.contents->first;
    take_out_of_turn(site, url.key);
    ++batch.holds;
    batch.next += static_cast<std::uint32_t>(url.url.size() + 1);
    if (batch.next >= batch.contents->urls.size()) {
        batch.contents.reset();
        tickets.pop();
        release(url.batch);
    }
    return url;
}

bool Frontier::take_out_of_turn(SiteId site, UrlKey key) {
    const std::uint8_t mark = seen_.get(key.value);
    seen_.set(key.value, taken);
    if (is_skipped(mark)) {
        --skipped_.at(mark - first_skip);
    }
    if (!is_waiting(mark) && mark != due) {
        return false;
    }
    Queue& queue = queue_of(site);
    --queue.waiting;
    count_out_of_embeds(queue, key);
    return true;
}

void Frontier::put_away(SiteId site) {
    for (const Lane lane : {Lane::pages, Lane::embeds}) {
        const Tickets& tickets = queue_of(site).of(lane);
        const auto batch = tickets.empty() ? open_.end() : open_.find(tickets.top().batch());
        if (batch != open_.end()) {
            batch->second.contents.reset();
        }
    }
}

void Frontier::settle(const QueuedUrl& url, bool keep) {
    open_.at(url.batch).keep |= keep;
    release(url.batch);
}

void Frontier::release(BatchId id) {
    OpenBatch& batch = open_.at(id);
    if (--batch.holds > 0) {
        return;
    }
    if (!batch.keep) {
        database_.run("DELETE FROM frontier WHERE id = ?", id);
    }
    open_.erase(id);
}

std::uint64_t Frontier::waiting(SiteId site) const {
    return site.value < queues_.size() ? queues_[site.value].waiting : 0;
}

std::uint64_t Frontier::embeds_waiting(SiteId site) const {
    return site.value < queues_.size() ? queues_[site.value].embeds_waiting : 0;
}

std::optional<QueuedAs> Frontier::first_kind(SiteId site, Lane lane) const {
    if (waiting(site) == 0) {
        return std::nullopt;
    }
    const Queue& queue = queues_[site.value];
    const Tickets& tickets = lane == Lane::pages ? queue.pages : queue.embeds;
    return tickets.empty() ? std::nullopt : std::optional(tickets.top().kind());
}

}  // namespace amble
