#include "jobs/audit/backlog.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "formats/url/shape.hpp"

namespace amble::audit {
namespace {

using Queue = Backlog::Queue;

constexpr std::array all_queues = {Queue::probes,        Queue::pages, Queue::mapped_pages,
                                   Queue::sitemap_pages, Queue::files, Queue::outside};
constexpr std::array page_queues = {Queue::pages, Queue::mapped_pages, Queue::sitemap_pages};

/// Broken links lead to pages that no sitemap lists, so a large sitemap leaves them this part of
/// the cap.
constexpr std::uint64_t unlisted_part = 5;
/// A link is the template's if this many pages have it, and they are most of those read.
constexpr std::uint16_t least_template_links = 4;

std::uint16_t depth_after(std::uint16_t depth, ReferenceKind how) {
    const bool stays = how == ReferenceKind::redirect || depth == Route::no_depth;
    return stays ? depth : static_cast<std::uint16_t>(depth + 1);
}

}  // namespace

bool seems_indexable(const Model& model, UrlId id) {
    const PageFacts* page = model.page(id);
    return page && !page->seen().noindex &&
           (page->seen().canonical.empty() ||
            normal_href(page->seen().canonical) == model.href(id));
}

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
    constexpr std::array purposes = {Purpose::probe, Purpose::page, Purpose::page,
                                     Purpose::page,  Purpose::file, Purpose::outside};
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
    const bool becomes_a_page = !entry.is_a_page() && purpose_of(queue) == Purpose::page;
    if (!entry.is_in(queue) && !entry.covers(purpose_of(queue))) {
        // A link's route replaces that of a sitemap or an image, since it gives the page's depth.
        if (entry.queues == 0 || (queue == Queue::pages && !entry.route.from_start)) {
            entry.route = route;
        }
        entry.site = run_.sites().id_of(url.host());
        entry.queues |= bit(queue);
        if (becomes_a_page) {
            entry.family = {hash64(family_of(url))};
            ++pages_waiting_;
        }
        listed_waiting_ += queue == Queue::sitemap_pages ? 1 : 0;
        enqueue(id, queue);
    }
    if (queue == Queue::pages) {
        lower_depth(id, route.depth);
    }
}

void Backlog::enqueue(UrlId id, Queue queue) {
    Entry& entry = entries_[id.value];
    if (queue == Queue::pages || queue == Queue::sitemap_pages) {
        entry.is_too_deep = !is_within_depth(entry);
        if (entry.is_too_deep) {
            return;
        }
        queue = entry.is_in(Queue::pages) ? Queue::pages : queue;
    }
    const bool is_hop = entry.route.hops > 0;
    if (queue == Queue::pages && !is_hop && entry.route.depth > 0 &&
        !entry.is_in(Queue::sitemap_pages)) {
        unlisted_[entry.site].add(id, entry.family);
    } else {
        std::deque<UrlId>& waiting = queues_.at(std::to_underlying(queue))[entry.site];
        is_hop ? waiting.push_front(id) : waiting.push_back(id);
    }
    scheduler_.want(entry.site);
}

void Backlog::note_link(UrlId id, const Url& url) {
    Entry& entry = entry_of(id);
    if (!entry.is_in(Queue::pages) || entry.taken_as || entry.is_too_deep || entry.was_promoted ||
        url.query()) {
        return;
    }
    ++entry.links;
    if (entry.links >= least_template_links && std::uint64_t{entry.links} * 2 > pages_read_) {
        entry.was_promoted = true;
        unlisted_[entry.site].promote(id, entry.family);
    }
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
    return AuditItem{.url = id, .is_repeat = true};
}

std::optional<AuditItem> Backlog::take(SiteId site) {
    const std::uint64_t cap = settings_.max_pages.value_or(UINT64_MAX);
    const bool is_in_last_part = cap - pages_taken_ <= cap / unlisted_part;
    for (const Queue queue : all_queues) {
        // Unlisted pages follow the sitemaps', unless those would take all that is left.
        const bool unlisted_go_now =
            queue == Queue::files ||
            (queue == Queue::pages && is_in_last_part && listed_waiting_ > cap - pages_taken_);
        std::optional<AuditItem> item = unlisted_go_now ? take_unlisted(site) : std::nullopt;
        item = item ? item : take_from(queue, site);
        if (item) {
            return item;
        }
    }
    return std::nullopt;
}

std::optional<AuditItem> Backlog::take_from(Queue queue, SiteId site) {
    auto& by_site = queues_.at(std::to_underlying(queue));
    while (may_take(queue) && by_site.contains(site)) {
        std::deque<UrlId>& waiting = by_site.at(site);
        const UrlId id = waiting.front();
        waiting.pop_front();
        if (waiting.empty()) {
            by_site.erase(site);
        }
        if (const auto item = accept(id, queue)) {
            return item;
        }
    }
    return std::nullopt;
}

std::optional<AuditItem> Backlog::take_unlisted(SiteId site) {
    using enum FamilyQueue::Patience;
    const auto found = unlisted_.find(site);
    if (found == unlisted_.end() || !may_take(Queue::pages)) {
        return std::nullopt;
    }
    auto patience = none;
    if (settings_.max_pages) {
        patience = 2 * pages_waiting_ > *settings_.max_pages - pages_taken_ ? much : some;
    }
    while (const std::optional<UrlId> id = found->second.take(patience)) {
        if (const auto item = accept(*id, Queue::pages)) {
            return item;
        }
    }
    return std::nullopt;
}

/// Nothing if it was already taken from another queue.
std::optional<AuditItem> Backlog::accept(UrlId id, Queue queue) {
    Entry& entry = entries_[id.value];
    const Purpose purpose = purpose_of(queue);
    if (entry.covers(purpose)) {
        return std::nullopt;
    }
    entry.taken_as = purpose;
    const bool is_counted = purpose <= Purpose::file && queue != Queue::mapped_pages;
    if (is_counted) {
        ++(purpose == Purpose::page ? pages_taken_ : files_taken_);
    }
    if (purpose == Purpose::page) {
        --pages_waiting_;
        listed_waiting_ -= entry.is_in(Queue::sitemap_pages) ? 1U : 0U;
        entry.is_under_way = true;
        entry.was_promising = unlisted_[entry.site].note_begun(entry.family);
    }
    return AuditItem{id, purpose, is_counted};
}

void Backlog::settle(const AuditItem& item) {
    Entry& entry = entry_of(item.url);
    if (item.purpose == Purpose::page && std::exchange(entry.is_under_way, false)) {
        pages_read_ += model_.page(item.url) ? 1U : 0U;
        unlisted_[entry.site].note_ended(entry.family, entry.was_promising,
                                         seems_indexable(model_, item.url));
        scheduler_.want(entry.site);
    }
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
    if (purpose == Purpose::page && queue != Queue::mapped_pages && settings_.max_pages &&
        pages_taken_ >= *settings_.max_pages) {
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
    if (queue == Queue::pages) {
        for (const auto& [site, waiting] : unlisted_) {
            if (!waiting.is_empty()) {
                scheduler_.want(site);
            }
        }
    }
}

bool Backlog::is_superseded(const AuditItem& item) const {
    return entries_.at(item.url.value).taken_as != item.purpose;
}

bool Backlog::is_waiting_from_start(UrlId id) const {
    return id.value < entries_.size() && entries_[id.value].route.from_start &&
           !entries_[id.value].taken_as;
}

bool Backlog::has_waiting(Queue queue) const {
    const auto is_kept = [this](const auto& of) { return !scheduler_.has_left(of.first); };
    const auto has_unlisted = [&](const auto& of) { return !of.second.is_empty() && is_kept(of); };
    return is_open(queue) &&
           (std::ranges::any_of(queues_.at(std::to_underlying(queue)), is_kept) ||
            (queue == Queue::pages && std::ranges::any_of(unlisted_, has_unlisted)));
}

bool Backlog::has_pages() const {
    return std::ranges::any_of(page_queues, [this](Queue queue) { return has_waiting(queue); });
}

bool Backlog::has_any() const {
    return std::ranges::any_of(all_queues, [this](Queue queue) { return has_waiting(queue); });
}

std::uint64_t Backlog::pages_waiting() const {
    const std::uint64_t room = settings_.max_pages ? *settings_.max_pages - pages_taken_ : 0;
    return room > 0 ? std::min(pages_waiting_, room) : pages_waiting_;
}

Backlog::Unread Backlog::unread() const {
    Unread unread;
    for (UrlId id; id.value < entries_.size(); ++id.value) {
        const Entry& entry = entries_[id.value];
        if (entry.taken_as || model_[id].fate != UrlState::met) {
            continue;
        }
        if (entry.is_a_page()) {
            ++(entry.is_too_deep ? unread.deep_pages : unread.pages);
        } else if (entry.is_in(Queue::files)) {
            ++unread.files;
        }
    }
    return unread;
}

}  // namespace amble::audit
