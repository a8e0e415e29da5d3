#include "engine/gate/shared_pace.hpp"

#include <algorithm>
#include <mutex>

#include "base/hash.hpp"
#include "formats/url/domain.hpp"

namespace amble {
namespace {

/// A key may stand in any of this many places.
constexpr std::size_t places_a_key = 8;
/// How soon a job without a gap asks again.
constexpr Duration shortest_shared_wait = 5ms;
/// A job that does not come back for its turn, since it was paused or ended, loses it.
constexpr Duration turn_kept_for = 500ms;
/// Giving way means standing still for the other's gap. A job that is slower by more than this
/// waits until the faster has left the site.
constexpr Duration most_courtesy = 10s;
/// Bound what one job can cost the others, however long its timeout or a site's Retry-After.
constexpr Duration longest_open_mark = 10min;
constexpr Duration longest_shared_retry_after = 24h;

struct MarkKeys {
    /// Marked and read, marked only, and read only.
    std::uint64_t own;
    std::uint64_t marked;
    std::uint64_t read;
};

MarkKeys keys_for(std::string_view host, SiteUnit unit) {
    const std::uint64_t domain = hash64(registrable_domain(host));
    // A domain has one mark for the jobs that pace by it, and one for all that visit its hosts.
    const std::uint64_t by_domain = domain + 1;
    const std::uint64_t by_its_hosts = domain + 2;
    if (unit == SiteUnit::registrable_domain) {
        return {by_domain, 0, by_its_hosts};
    }
    return {hash64(site_name(unit, host)), by_its_hosts, by_domain};
}

bool has_waiter(const SiteMark& mark, Time now) {
    return mark.waiter.value != 0 && now < mark.waiter_due + turn_kept_for;
}

/// Marks that hold nobody back go first, and the oldest among them.
Time needed_until(const SiteMark& mark, Time now) {
    const bool is_in_use = std::ranges::any_of(
        mark.visitors, [](const SiteMark::Visitor& visitor) { return visitor.open > 0; });
    return std::max({mark.last_end, mark.not_before, is_in_use ? mark.open_until : Time(),
                     has_waiter(mark, now) ? mark.waiter_due : Time()});
}

}  // namespace

std::span<SiteMark> SharedPace::places_for(std::uint64_t key) {
    const std::span<SiteMark> marks = board_.marks();
    return marks.subspan(key % (marks.size() / places_a_key) * places_a_key, places_a_key);
}

SiteMark* SharedPace::find(std::uint64_t key) {
    const std::span<SiteMark> places = places_for(key);
    const auto found = std::ranges::find(places, key, &SiteMark::key);
    return key == 0 || found == places.end() ? nullptr : &*found;
}

SiteMark& SharedPace::find_or_add(std::uint64_t key, Time now) {
    if (SiteMark* known = find(key)) {
        return *known;
    }
    const std::span<SiteMark> places = places_for(key);
    SiteMark& oldest = *std::ranges::min_element(
        places, {}, [now](const SiteMark& mark) { return needed_until(mark, now); });
    oldest = {.key = key};
    return oldest;
}

/// Also ends the requests of a job that has died.
int SharedPace::open_by_others(SiteMark& mark, Time now) const {
    int open = 0;
    for (SiteMark::Visitor& visitor : mark.visitors) {
        if (visitor.open == 0 || visitor.job == board_.this_job()) {
            continue;
        }
        if (now >= mark.open_until || !board_.is_running(visitor.job)) {
            mark.last_end = std::max(mark.last_end, std::min(now, mark.open_until));
            visitor = {};
        }
        open += visitor.open;
    }
    return open;
}

/// This job's place among the visitors, or a free one, or null.
SiteMark::Visitor* SharedPace::place_in(SiteMark& mark) const {
    auto* place = std::ranges::find(mark.visitors, board_.this_job(), &SiteMark::Visitor::job);
    if (place == mark.visitors.end()) {
        place = std::ranges::find(mark.visitors, 0, &SiteMark::Visitor::open);
    }
    return place == mark.visitors.end() ? nullptr : place;
}

bool SharedPace::gives_way(const SiteMark& mark, const Pace& pace, Time now) const {
    return has_waiter(mark, now) && mark.waiter != board_.this_job() &&
           mark.waiter_last_end < pace.memory().last_end &&
           std::chrono::seconds(mark.waiter_gap_seconds) <= pace.least_gap() + most_courtesy &&
           board_.is_running(mark.waiter);
}

SharedPace::Wait SharedPace::wait_at(std::span<SiteMark* const> marks, const Pace& pace,
                                     Time now) const {
    // Whatever is open, or about to be, ends no sooner than now.
    const Duration after_one = std::max(pace.gap(), shortest_shared_wait);
    Wait wait{now, Time()};
    int open = 0;
    for (SiteMark* mark : marks) {
        if (!mark) {
            continue;
        }
        open += open_by_others(*mark, now);
        mark->last_end = std::min(mark->last_end, now);  // The clock may have been set back.
        wait.not_before = std::max(wait.not_before, mark->not_before);
        wait.until = std::max({wait.until, mark->last_end + pace.gap(), mark->not_before});
        if (gives_way(*mark, pace, now)) {
            wait.until = std::max(wait.until, std::max(now, mark->waiter_due) + after_one);
        }
    }
    const SiteMark::Visitor* own = place_in(*marks.front());
    if (!own || (open > 0 && open + own->open >= pace.at_once())) {
        wait.until = std::max(wait.until, now + after_one);
    }
    return wait;
}

/// The job whose last turn is longest ago goes next, unless it is one that none gives way to.
void SharedPace::queue_at(SiteMark& mark, const Pace& pace, Time until, Time now) const {
    if (gives_way(mark, pace, now)) {
        return;
    }
    const auto gap = std::chrono::floor<std::chrono::seconds>(pace.least_gap()).count();
    mark.waiter = board_.this_job();
    mark.waiter_last_end = pace.memory().last_end;
    mark.waiter_due = until;
    mark.waiter_gap_seconds = static_cast<std::uint16_t>(std::min<std::int64_t>(gap, UINT16_MAX));
}

std::expected<SharedPace::Claim, SharedPace::Wait> SharedPace::claim(std::string_view host,
                                                                     const Pace& pace, Time now) {
    const MarkKeys keys = keys_for(host, pace.policy().unit);
    const Claim claim{keys.own, keys.marked};
    const std::scoped_lock lock(board_);
    const Wait wait = wait_at(std::array{&find_or_add(keys.own, now), find(keys.read)}, pace, now);
    for (const std::uint64_t key : std::span(claim).first(keys.marked == 0 ? 1 : 2)) {
        SiteMark& mark = find_or_add(key, now);
        if (wait.until > now) {
            queue_at(mark, pace, wait.until, now);
            continue;
        }
        if (SiteMark::Visitor* place = place_in(mark)) {
            *place = {board_.this_job(), static_cast<std::uint16_t>(place->open + 1)};
        }
        const Duration longest = std::min(pace.policy().timeout, longest_open_mark);
        mark.open_until = std::max(mark.open_until, now + longest + 1s);
        mark.waiter = mark.waiter == board_.this_job() ? JobNumber() : mark.waiter;
    }
    if (wait.until > now) {
        return std::unexpected(wait);
    }
    return claim;
}

void SharedPace::release(const Claim& claim, const Pace& pace, const Outcome& outcome) {
    const std::scoped_lock lock(board_);
    for (const std::uint64_t key : std::span(claim).first(claim[1] == 0 ? 1 : 2)) {
        SiteMark& mark = find_or_add(key, outcome.ended_at);
        if (SiteMark::Visitor* place = place_in(mark); place && place->open > 0) {
            --place->open;
        }
        mark.last_end = std::max(mark.last_end, outcome.ended_at);
        if (is_overload(outcome.status) || outcome.retry_after) {
            const PaceMemory memory = pace.memory();
            const Time asked = std::max(memory.not_before, outcome.ended_at + memory.back_off);
            mark.not_before = std::max(
                mark.not_before, std::min(asked, outcome.ended_at + longest_shared_retry_after));
        }
    }
}

}  // namespace amble
