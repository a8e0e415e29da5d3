#pragma once

#include <list>
#include <optional>
#include <unordered_map>

#include "engine/gate/policy.hpp"
#include "engine/loop/reply.hpp"
#include "engine/store/page_rows.hpp"
#include "jobs/crawl/crawl_item.hpp"

namespace amble::crawl {

/// No answer, a body that broke off, or a 429 or 5xx. Each run asks for such a page again.
bool failed_in_passing(const PageRow& page);

/// Whether the item has one try left, which is better made later: trouble needs time to pass.
bool is_worth_a_later_try(const CrawlItem& item, const Reply& reply, const Policy& policy);

/// The items whose last try waits until their site has nothing else to do. They are still under
/// way, so after a crash they are in the frontier.
class LastTries {
public:
    using Items = std::list<CrawlItem>;

    /// Gives the one that must go now to make room, if any.
    std::optional<CrawlItem> add(CrawlItem item, const Policy& policy);
    std::size_t count(SiteId site) const;
    Items take(SiteId site);

private:
    std::unordered_map<SiteId, Items> waiting_;
};

}  // namespace amble::crawl
