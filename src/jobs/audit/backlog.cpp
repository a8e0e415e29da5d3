#include "jobs/audit/backlog.hpp"

#include <algorithm>

namespace amble::audit {
namespace {

using Queue = Backlog::Queue;

constexpr std::array all_queues = {Queue::probes, Queue::pages, Queue::sitemap_pages, Queue::files,
                                   Queue::outside};
constexpr std::array page_queues = {Queue::pages, Queue::sitemap_pages};

std::uint16_t depth_after(std::uint16_t depth, ReferenceKind how) {
    const bool stays = how == ReferenceKind::redirect || depth == Route::no_depth;
    return stays ? depth : static_cast<std::uint16_t>(depth + 1);
}

}  // namespace

Route Route::onward(UrlId source, ReferenceKind how) const {
    if (how != ReferenceKind::redirect) {
        return {.referrer = source, .depth = depth_after(depth, how), .kind = how};
    }
    Route hop = *this;
    hop.referrer = source;
    ++hop.hops;
    return hop;
}

Purpose Backlog::purpose_of(Queue queue) {
    constexpr std::array purposes = {Purpose::probe, Purpose::page, Purpose::page, Purpose::file,
                                     Purpose::outside};
    return purposes.at(std::to_underlying(queue));
}

Backlog::Entry& Backlog::entry_of(UrlId id) {
    if (id.value >= entries_.size()) {
        entries_.resize(id.value + 1);
    }
    return entries_[id.value];
}

bool Backlog::is_news(UrlId id, Queue queue, const Route& route) const {
    if (id.value >= entries_.size()) {
        return true;
    }
    const Entry& entry = entries_[id.value];
    return !(entry.is_in(queue) || entry.covers(purpose_of(queue))) ||
           (queue == Queue::pages && route.depth < entry.route.depth);
}

void Backlog::add(UrlId id, const Url& url, Queue queue, const Route& route) {
    Entry& entry = entry_of(id);
    const bool was_a_page = entry.is_in(Queue::pages) || entry.is_in(Queue::sitemap_pages);
    const bool is_a_page = purpose_of(queue) == Purpose::page;
    if (!entry.is_in(queue) && !entry.covers(purpose_of(queue))) {
        // A link's route replaces that of a sitemap or an image, since it gives the page's depth.
        if (entry.queues == 0 || queue == Queue::pages) {
            entry.route = route;
        }
        entry.site = run_.sites().id_of(url.host());
        entry.queues |= bit(queue);
        pages_waiting_ += is_a_page && !was_a_page ? 1 : 0;
        enqueue(id, queue);
    }
    if (queue == Queue::pages) {
        lower_depth(id, route.depth);
    }
}

void Backlog::enqueue(UrlId id, Queue queue) {
    Entry& entry = entries_[id.value];
    if (purpose_of(queue) == Purpose::page) {
        entry.is_too_deep = !is_within_depth(entry);
        if (entry.is_too_deep) {
            return;
        }
    }
    std::deque<UrlId>& waiting = queues_.at(std::to_underlying(queue))[entry.site];
    entry.route.hops > 0 ? waiting.push_front(id) : waiting.push_back(id);
    scheduler_.want(entry.site);
}

/// Replies come in any order, so a shorter way to a page may turn up after it was read.
void Backlog::lower_depth(UrlId first, std::uint16_t depth) {
    std::deque<std::pair<UrlId, std::uint16_t>> changes{{first, depth}};
    for (; !changes.empty(); changes.pop_front()) {
        const auto [id, lower] = changes.front();
        Entry& entry = entry_of(id);
        if (!entry.is_in(Queue::pages) || lower >= entry.route.depth) {
            continue;
        }
        entry.route.depth = lower;
        if (entry.is_too_deep) {
            enqueue(id, Queue::pages);
        } else if (const Visit* visit = model_.visit(id)) {
            for (const PackedReference& reference : visit->references) {
                changes.emplace_back(reference.target, depth_after(lower, reference.kind));
            }
        }
    }
}

bool Backlog::is_within_depth(const Entry& entry) const {
    const auto limit = run_.settings().sites.of(run_.sites().row(entry.site).name).max_depth;
    return !limit || (entry.route.depth != Route::no_depth && entry.route.depth <= *limit);
}

std::optional<AuditItem> Backlog::claim(UrlId id, Purpose purpose, const Route& route) {
    Entry& entry = entry_of(id);
    if (entry.covers(purpose)) {
        return std::nullopt;
    }
    if (entry.queues == 0) {
        entry.route = route;
    }
    entry.taken_as = purpose;
    return AuditItem{id, purpose};
}

std::optional<AuditItem> Backlog::repeat(UrlId id) {
    Entry& entry = entry_of(id);
    if (is_closed_ || !entry.covers(Purpose::page) || std::exchange(entry.was_repeated, true)) {
        return std::nullopt;
    }
    return AuditItem{id, Purpose::page};
}

std::optional<AuditItem> Backlog::take(SiteId site) {
    for (const Queue queue : all_queues) {
        auto& by_site = queues_.at(std::to_underlying(queue));
        const Purpose purpose = purpose_of(queue);
        while (is_open(queue) && (held_ & bit(queue)) == 0 && by_site.contains(site)) {
            std::deque<UrlId>& waiting = by_site.at(site);
            const UrlId id = waiting.front();
            waiting.pop_front();
            if (waiting.empty()) {
                by_site.erase(site);
            }
            if (Entry& entry = entries_[id.value]; !entry.covers(purpose)) {
                entry.taken_as = purpose;
                pages_taken_ += purpose == Purpose::page ? 1 : 0;
                pages_waiting_ -= purpose == Purpose::page ? 1 : 0;
                files_taken_ += purpose == Purpose::file ? 1 : 0;
                return AuditItem{id, purpose, purpose <= Purpose::file};
            }
        }
    }
    return std::nullopt;
}

void Backlog::refund(AuditItem& item) {
    if (!std::exchange(item.is_counted, false)) {
        return;
    }
    --(item.purpose == Purpose::page ? pages_taken_ : files_taken_);
    for (const Queue queue : all_queues) {
        if (purpose_of(queue) == item.purpose) {
            wake(queue);
        }
    }
}

bool Backlog::is_open(Queue queue) const {
    const Purpose purpose = purpose_of(queue);
    if (purpose == Purpose::page && settings_.max_pages && pages_taken_ >= *settings_.max_pages) {
        return false;
    }
    if (purpose == Purpose::file && settings_.max_assets && files_taken_ >= *settings_.max_assets) {
        return false;
    }
    return !is_closed_;
}

void Backlog::hold(Queue queue, bool is_held) {
    const bool was_held = (held_ & bit(queue)) != 0;
    held_ = static_cast<std::uint8_t>(is_held ? held_ | bit(queue) : held_ & ~bit(queue));
    if (was_held && !is_held) {
        wake(queue);
    }
}

void Backlog::wake(Queue queue) {
    for (const auto& [site, waiting] : queues_.at(std::to_underlying(queue))) {
        scheduler_.want(site);
    }
}

bool Backlog::is_superseded(const AuditItem& item) const {
    return entries_.at(item.url.value).taken_as != item.purpose;
}

bool Backlog::is_waiting_from_start(UrlId id) const {
    return id.value < entries_.size() && entries_[id.value].route.from_start &&
           !entries_[id.value].taken_as;
}

bool Backlog::has_pages() const {
    return std::ranges::any_of(page_queues, [this](Queue queue) {
        return is_open(queue) &&
               std::ranges::any_of(queues_.at(std::to_underlying(queue)), [this](const auto& of) {
                   return !scheduler_.has_left(of.first);
               });
    });
}

std::uint64_t Backlog::pages_waiting() const {
    return settings_.max_pages ? std::min(pages_waiting_, *settings_.max_pages - pages_taken_)
                               : pages_waiting_;
}

Backlog::Unread Backlog::unread() const {
    Unread unread;
    for (UrlId id; id.value < entries_.size(); ++id.value) {
        const Entry& entry = entries_[id.value];
        if (entry.taken_as || model_[id].fate != UrlState::met) {
            continue;
        }
        if (entry.is_in(Queue::pages) || entry.is_in(Queue::sitemap_pages)) {
            ++(entry.is_too_deep ? unread.deep_pages : unread.pages);
        } else if (entry.is_in(Queue::files)) {
            ++unread.files;
        }
    }
    return unread;
}

}  // namespace amble::audit
