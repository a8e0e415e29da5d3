#include "jobs/crawl/last_tries.hpp"

#include <utility>

#include "engine/gate/outcome.hpp"

namespace amble::crawl {

bool failed_in_passing(const PageRow& page) {
    return !page.bot_check && (is_trouble(page.status) || (page.truncated && !page.error.empty()));
}

bool is_worth_a_later_try(const CrawlItem& item, const Reply& reply, const Policy& policy) {
    const std::optional<int> status = reply.status();
    const int tries = status == 503 ? policy.back_off.tries : policy.tries_after_failure;
    if (item.is_for_browser || item.tries + 1 != tries) {
        return false;
    }
    if (reply.will_retry) {
        // A 429 is about our pace, and a redirect's cookies last only for its chain.
        return (!status || status >= 500 || reply.http.cut == Cut::disconnect) &&
               item.queued.provenance.chain.empty();
    }
    // A download that was given far longer than a page would only take as long again.
    return reply.is_success() && reply.http.cut == Cut::time &&
           reply.ended_at - reply.started_at < 2 * policy.timeout;
}

std::optional<CrawlItem> LastTries::add(CrawlItem item, const Policy& policy) {
    Items& items = waiting_[item.site];
    items.push_back(std::move(item));
    // They go in a row, and a site must not be left for a few broken pages that lie far apart.
    if (std::ssize(items) * 2 < policy.leave_after_failures) {
        return std::nullopt;
    }
    CrawlItem oldest = std::move(items.front());
    items.pop_front();
    return oldest;
}

std::size_t LastTries::count(SiteId site) const {
    const auto found = waiting_.find(site);
    return found == waiting_.end() ? 0 : found->second.size();
}

LastTries::Items LastTries::take(SiteId site) {
    auto found = waiting_.extract(site);
    return found ? std::move(found.mapped()) : Items();
}

}  // namespace amble::crawl
