#include "store/frontier.hpp"

#include <algorithm>

namespace amble {
namespace {

/// Small enough that every site can have one batch in memory.
constexpr std::size_t batch_size = 64;

// What the seen set holds for a URL. From 1 up, it waits at depth 0 and so on.
constexpr std::uint8_t unknown = 0;
constexpr std::uint8_t deepest = 240;
constexpr std::uint8_t first_skip = 241;
constexpr std::uint8_t taken = 255;
static_assert(first_skip + Frontier::most_skip_reasons == taken);

std::uint8_t waiting_at(int depth) {
    return static_cast<std::uint8_t>(std::min<int>(depth + 1, deepest));
}

bool is_waiting(std::uint8_t mark) {
    return mark != unknown && mark <= deepest;
}

void put_key(std::string& packed, UrlKey key) {
    for (int shift = 0; shift < 64; shift += 8) {
        packed += static_cast<char>(key.value >> shift);
    }
}

std::vector<UrlKey> unpack_keys(std::string_view packed) {
    std::vector<UrlKey> keys(packed.size() / 8);
    for (std::size_t at = 0; at < keys.size() * 8; ++at) {
        keys[at / 8].value |= std::uint64_t{static_cast<unsigned char>(packed[at])} << (at % 8 * 8);
    }
    return keys;
}

}  // namespace

void Frontier::mark_done(UrlKey key) {
    seen_.set(key, taken);
}

void Frontier::load() {
    auto rows = database_.query("SELECT site, kind, depth, id, keys FROM frontier");
    while (rows.next()) {
        SiteId site;
        Ticket ticket{};
        std::string_view keys;
        rows.read(site, ticket.kind, ticket.depth, ticket.batch, keys);
        Queue& queue = queue_of(site);
        queue.tickets.push(ticket);
        for (const UrlKey key : unpack_keys(keys)) {
            if (would_gain(key, ticket.depth)) {
                mark_queued(queue, key, ticket.depth);
            }
        }
    }
}

bool Frontier::would_gain(UrlKey key, int depth) const {
    const std::uint8_t mark = seen_.get(key);
    return is_waiting(mark) ? waiting_at(depth) < mark : mark != taken;
}

bool Frontier::is_taken(UrlKey key) const {
    return seen_.get(key) == taken;
}

Frontier::Queue& Frontier::queue_of(SiteId site) {
    if (site.value >= queues_.size()) {
        queues_.resize(site.value + 1);
    }
    return queues_[site.value];
}

void Frontier::mark_queued(Queue& queue, UrlKey key, int depth) {
    const std::uint8_t mark = seen_.get(key);
    if (mark >= first_skip && mark != taken) {
        --skipped_.at(mark - first_skip);
    }
    queue.waiting += is_waiting(mark) ? 0 : 1;
    seen_.set(key, is_waiting(mark) ? std::min(mark, waiting_at(depth)) : waiting_at(depth));
}

void Frontier::add(SiteId site, const Provenance& provenance,
                   std::span<const std::string_view> urls) {
    Queue& queue = queue_of(site);
    std::string chain;
    for (const UrlKey key : provenance.chain) {
        put_key(chain, key);
    }
    while (!urls.empty()) {
        const auto batch = urls.first(std::min(urls.size(), batch_size));
        urls = urls.subspan(batch.size());
        std::string keys;
        std::string lines;
        for (const std::string_view url : batch) {
            const UrlKey key = key_of(url);
            mark_queued(queue, key, provenance.depth);
            put_key(keys, key);
            lines.append(url).push_back('\n');
        }
        database_.run("INSERT INTO frontier VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", site,
                      provenance.kind, provenance.depth, provenance.from_start, provenance.referrer,
                      sql::Blob{chain}, sql::Blob{keys}, lines);
        queue.tickets.push({provenance.kind, provenance.depth, {database_.last_row_id()}});
    }
}

void Frontier::skip(UrlKey key, int reason) {
    if (seen_.get(key) == unknown) {
        ++skipped_.at(static_cast<std::size_t>(reason));
        seen_.set(key, static_cast<std::uint8_t>(first_skip + reason));
    }
}

Frontier::OpenBatch& Frontier::open(BatchId id) {
    const auto [place, is_new] = open_.try_emplace(id);
    OpenBatch& batch = place->second;
    if (!is_new) {
        return batch;
    }
    batch.first.batch = id;
    auto row = database_.query(
        "SELECT kind, depth, from_start, referrer, chain, urls FROM frontier WHERE id = ?", id);
    if (row.next()) {
        Provenance& provenance = batch.first.provenance;
        std::string_view chain;
        row.read(provenance.kind, provenance.depth, provenance.from_start, provenance.referrer,
                 chain, batch.urls);
        provenance.chain = unpack_keys(chain);
    }
    return batch;
}

const QueuedUrl* Frontier::peek(SiteId site) {
    for (Queue& queue = queue_of(site); !queue.tickets.empty(); queue.tickets.pop()) {
        const BatchId id = queue.tickets.top().batch;
        OpenBatch& batch = open(id);
        while (batch.next < batch.urls.size()) {
            const std::size_t end = std::min(batch.urls.find('\n', batch.next), batch.urls.size());
            batch.first.url.assign(batch.urls, batch.next, end - batch.next);
            batch.first.key = key_of(batch.first.url);
            // A URL that moved up the queue also stands in its old batch.
            if (is_waiting(seen_.get(batch.first.key))) {
                return &batch.first;
            }
            batch.next = end + 1;
        }
        release(id);
    }
    return nullptr;
}

QueuedUrl Frontier::take(SiteId site) {
    Queue& queue = queue_of(site);
    OpenBatch& batch = open_.at(queue.tickets.top().batch);
    QueuedUrl url = batch.first;
    seen_.set(url.key, taken);
    --queue.waiting;
    ++batch.holds;
    batch.next += url.url.size() + 1;
    if (batch.next >= batch.urls.size()) {
        queue.tickets.pop();
        release(url.batch);
    }
    return url;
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

std::optional<QueuedAs> Frontier::first_kind(SiteId site) const {
    if (waiting(site) == 0) {
        return std::nullopt;
    }
    return queues_[site.value].tickets.top().kind;
}

}  // namespace amble
