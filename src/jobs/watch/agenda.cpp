#include "jobs/watch/agenda.hpp"

namespace amble::watch {
namespace {

/// A page that is only partly watched was still read.
bool is_failing(const Standing& page) {
    if (!page.trouble) {
        return false;
    }
    switch (page.trouble->kind) {
        case ProblemKind::cut:
        case ProblemKind::redirected:
            return false;
        case ProblemKind::unmatched:
        case ProblemKind::empty_shell:
            return page.awaits_its_page();
        case ProblemKind::not_found:
            return page.state == PageState::present;
        default:
            return true;
    }
}

/// Once at the next visit, and once more if that too was before the day's end.
bool is_owed_another_look(const Standing& page, Time now) {
    return page.was_read_on_its_day() &&
           (!page.was_looked_at_again || now >= page.listed_date.value() + 24h);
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
    // Nothing says when a page is linked no more, so a dead link waits for its recheck.
    const bool is_dead_link =
        page.state == PageState::gone && lists.origin_of(page.sitemap) >= Origin::linked_page;
    const bool can_now_be_read =
        renders && page.trouble && page.trouble->kind == ProblemKind::empty_shell;
    const bool is_due = (!page.listed_date && !is_dead_link) || is_stale || can_now_be_read ||
                        is_owed_another_look(page, now);
    return is_due ? std::optional(Due::routine) : std::nullopt;
}

}  // namespace amble::watch
