#include "jobs/watch/missing_pages.hpp"

namespace amble::watch {
namespace {

struct Census {
    std::vector<WatchedId> missing;
    std::size_t present = 0;
    bool has_any_answered = false;

    bool looks_like_an_outage(bool has_lost_its_sitemaps) const {
        constexpr std::size_t many = 10;
        return !has_any_answered && (has_lost_its_sitemaps || missing.size() >= many ||
                                     (missing.size() > 1 && 2 * missing.size() > present));
    }
};

}  // namespace

void settle_missing_pages(sql::Database& database, SourceId source, const PageSetting& setting,
                          bool has_lost_its_sitemaps, Time now) {
    Census census;
    each_standing(database, source, [&](const Standing& page) {
        if (page.state != PageState::present) {
            return;
        }
        ++census.present;
        if (page.trouble && page.trouble->kind == ProblemKind::not_found) {
            census.missing.push_back(page.id);
        } else if (page.tried_visit == setting.visit && !page.trouble) {
            census.has_any_answered = true;
        }
    });
    const bool is_down = census.looks_like_an_outage(has_lost_its_sitemaps);
    const StandIn outage{ProblemKind::site_down,
                         "every page that was asked for answers 404; the next visit asks again",
                         hash64("404")};
    for (const WatchedId id : census.missing) {
        PageUpdate update(database, setting, load_watched(database, id));
        update.was_requested(now);
        if (!is_down || !update.failed_for_now(outage)) {
            update.confirm_gone();
        }
    }
}

}  // namespace amble::watch
