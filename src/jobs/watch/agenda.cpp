#include "jobs/watch/agenda.hpp"

namespace amble::watch {
namespace {

/// A page that is only partly watched was still read.
bool is_failing(const Standing& page) {
    return page.trouble && page.trouble->kind != ProblemKind::cut &&
           page.trouble->kind != ProblemKind::unmatched;
}

}  // namespace

Duration recheck_period(UrlKey key, Duration recheck) {
    constexpr std::uint64_t steps = 1024;
    const double share = 0.5 + (0.5 * static_cast<double>(key.value % steps) / steps);
    return std::chrono::duration_cast<Duration>(recheck * share);
}

std::optional<Due> DueRule::operator()(const Standing& page) const {
    const bool has_new_date = page.read_at && page.listed_date != page.read_date;
    if (page.tried_visit == visit && (is_baseline || !has_new_date || page.trouble)) {
        return std::nullopt;
    }
    if (is_failing(page)) {
        return Due::after_trouble;
    }
    if (has_new_date) {
        return Due::date_changed;
    }
    if (!page.read_at) {
        return Due::never_read;
    }
    const bool is_stale = recheck && now - *page.read_at >= recheck_period(page.key, *recheck);
    return !page.listed_date || is_stale ? std::optional(Due::routine) : std::nullopt;
}

}  // namespace amble::watch
