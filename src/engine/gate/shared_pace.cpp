#include "engine/gate/shared_pace.hpp"

#include <algorithm>
#include <mutex>

#include "base/hash.hpp"
#include "formats/url/domain.hpp"

namespace amble {
namespace {

/// The table is set-associative: a key may be in any of this many slots.
constexpr std::size_t slots_per_key = 8;
/// How soon a job without a gap asks again.
constexpr Duration shortest_shared_wait = 5ms;
/// A job that does not come back for its turn, since it was paused or ended, loses it.
constexpr Duration turn_kept_for = 500ms;
/// Yielding to another job means waiting out its gap. So no job yields to one that is slower by
/// more than this; the slower one waits until the faster has left the site.
constexpr Duration longest_yield = 10s;
/// These bound how long one job can block the others, whatever its timeout or a Retry-After.
constexpr Duration longest_open_request = 10min;
constexpr Duration longest_shared_retry_after = 24h;

struct EntryKeys {
    /// The entries that this job updates and checks, only updates, and only checks.
    std::uint64_t own;
    std::uint64_t updated;
    std::uint64_t checked;
};

EntryKeys keys_for(std::string_view host, SiteUnit unit) {
    const std::uint64_t domain = hash64(registrable_domain(host));
    // A domain has one entry for the jobs that pace by domain, and one for those that pace by host.
    const std::uint64_t by_domain = domain + 1;
    const std::uint64_t by_its_hosts = domain + 2;
    if (unit == SiteUnit::registrable_domain) {
        return {by_domain, 0, by_its_hosts};
    }
    return {hash64(site_name(unit, host)), by_its_hosts, by_domain};
}

bool has_waiter(const PaceEntry& entry, Time now) {
    return entry.waiter.value != 0 && now < entry.waiter_due + turn_kept_for;
}

/// The order of eviction: entries that block nobody go first, and the oldest among them.
Time needed_until(const PaceEntry& entry, Time now) {
    const bool is_in_use = std::ranges::any_of(
        entry.counts, [](const PaceEntry::OpenCount& count) { return count.open > 0; });
    return std::max({entry.last_end, entry.not_before, is_in_use ? entry.open_until : Time(),
                     has_waiter(entry, now) ? entry.waiter_due : Time()});
}

}  // namespace

std::span<PaceEntry> SharedPace::slots_for(std::uint64_t key) {
    const std::span<PaceEntry> entries = table_.entries();
    return entries.subspan(key % (entries.size() / slots_per_key) * slots_per_key, slots_per_key);
}

PaceEntry* SharedPace::find(std::uint64_t key) {
    const std::span<PaceEntry> slots = slots_for(key);
    const auto found = std::ranges::find(slots, key, &PaceEntry::key);
    return key == 0 || found == slots.end() ? nullptr : &*found;
}

PaceEntry& SharedPace::find_or_add(std::uint64_t key, Time now) {
    if (PaceEntry* known = find(key)) {
        return *known;
    }
    const std::span<PaceEntry> slots = slots_for(key);
    PaceEntry& oldest = *std::ranges::min_element(
        slots, {}, [now](const PaceEntry& entry) { return needed_until(entry, now); });
    oldest = {.key = key};
    return oldest;
}

/// Also ends the requests of a job that has died.
int SharedPace::open_by_others(PaceEntry& entry, Time now) const {
    int open = 0;
    for (PaceEntry::OpenCount& count : entry.counts) {
        if (count.open == 0 || count.job == table_.this_job()) {
            continue;
        }
        if (now >= entry.open_until || !table_.is_running(count.job)) {
            entry.last_end = std::max(entry.last_end, std::min(now, entry.open_until));
            count = {};
        }
        open += count.open;
    }
    return open;
}

/// This job's counter in the entry, or else a free one, or null.
PaceEntry::OpenCount* SharedPace::count_in(PaceEntry& entry) const {
    auto* count = std::ranges::find(entry.counts, table_.this_job(), &PaceEntry::OpenCount::job);
    if (count == entry.counts.end()) {
        count = std::ranges::find(entry.counts, 0, &PaceEntry::OpenCount::open);
    }
    return count == entry.counts.end() ? nullptr : count;
}

bool SharedPace::must_yield(const PaceEntry& entry, const Pace& pace, Time now) const {
    return has_waiter(entry, now) && entry.waiter != table_.this_job() &&
           entry.waiter_last_end < pace.memory().last_end &&
           std::chrono::seconds(entry.waiter_gap_seconds) <= pace.least_gap() + longest_yield &&
           table_.is_running(entry.waiter);
}

SharedPace::Wait SharedPace::wait_at(std::span<PaceEntry* const> entries, const Pace& pace,
                                     Time now) const {
    // A request that is open, or about to be, cannot end before now.
    const Duration after_one = std::max(pace.gap(), shortest_shared_wait);
    Wait wait{now, Time()};
    int open = 0;
    for (PaceEntry* entry : entries) {
        if (!entry) {
            continue;
        }
        open += open_by_others(*entry, now);
        entry->last_end = std::min(entry->last_end, now);  // The clock may have been set back.
        wait.not_before = std::max(wait.not_before, entry->not_before);
        wait.until = std::max({wait.until, entry->last_end + pace.gap(), entry->not_before});
        if (must_yield(*entry, pace, now)) {
            wait.until = std::max(wait.until, std::max(now, entry->waiter_due) + after_one);
        }
    }
    const PaceEntry::OpenCount* own = count_in(*entries.front());
    if (!own || (open > 0 && open + own->open >= pace.at_once())) {
        wait.until = std::max(wait.until, now + after_one);
    }
    return wait;
}

/// Registers this job as the next to go, unless it must yield to the job already registered.
void SharedPace::queue_at(PaceEntry& entry, const Pace& pace, Time until, Time now) const {
    if (must_yield(entry, pace, now)) {
        return;
    }
    const auto gap = std::chrono::floor<std::chrono::seconds>(pace.least_gap()).count();
    entry.waiter = table_.this_job();
    entry.waiter_last_end = pace.memory().last_end;
    entry.waiter_due = until;
    entry.waiter_gap_seconds = static_cast<std::uint16_t>(std::min<std::int64_t>(gap, UINT16_MAX));
}

std::expected<SharedPace::Reservation, SharedPace::Wait> SharedPace::reserve(std::string_view host,
                                                                             const Pace& pace,
                                                                             Time now) {
    const EntryKeys keys = keys_for(host, pace.policy().unit);
    const Reservation reservation{keys.own, keys.updated};
    const std::scoped_lock lock(table_);
    const Wait wait =
        wait_at(std::array{&find_or_add(keys.own, now), find(keys.checked)}, pace, now);
    for (const std::uint64_t key : std::span(reservation).first(keys.updated == 0 ? 1 : 2)) {
        PaceEntry& entry = find_or_add(key, now);
        if (wait.until > now) {
            queue_at(entry, pace, wait.until, now);
            continue;
        }
        if (PaceEntry::OpenCount* count = count_in(entry)) {
            *count = {table_.this_job(), static_cast<std::uint16_t>(count->open + 1)};
        }
        const Duration longest = std::min(pace.policy().timeout, longest_open_request);
        entry.open_until = std::max(entry.open_until, now + longest + 1s);
        entry.waiter = entry.waiter == table_.this_job() ? JobNumber() : entry.waiter;
    }
    if (wait.until > now) {
        return std::unexpected(wait);
    }
    return reservation;
}

void SharedPace::release(const Reservation& reservation, const Pace& pace, const Outcome& outcome) {
    const std::scoped_lock lock(table_);
    for (const std::uint64_t key : std::span(reservation).first(reservation[1] == 0 ? 1 : 2)) {
        PaceEntry& entry = find_or_add(key, outcome.ended_at);
        if (PaceEntry::OpenCount* count = count_in(entry); count && count->open > 0) {
            --count->open;
        }
        entry.last_end = std::max(entry.last_end, outcome.ended_at);
        if (is_overload(outcome.status) || outcome.retry_after) {
            const PaceMemory memory = pace.memory();
            const Time asked = std::max(memory.not_before, outcome.ended_at + memory.back_off);
            entry.not_before = std::max(
                entry.not_before, std::min(asked, outcome.ended_at + longest_shared_retry_after));
        }
    }
}

}  // namespace amble
