#include "jobs/crawl/under_way.hpp"

#include <numeric>
#include <utility>

namespace amble::crawl {

void UnderWay::add(const CrawlItem& item) {
    Items& items = sites_[item.site];
    ++items.by_stage.at(std::to_underlying(item.stage));
    if (!item.is_embed()) {
        items.depths.insert(item.depth());
    }
}

void UnderWay::remove(const CrawlItem& item) {
    Items& items = sites_.at(item.site);
    --items.by_stage.at(std::to_underlying(item.stage));
    if (!item.is_embed()) {
        items.depths.erase(items.depths.find(item.depth()));
    }
    if (count(item.site) == 0) {
        sites_.erase(item.site);
    }
}

std::size_t UnderWay::count(SiteId site, Stage stage) const {
    const auto found = sites_.find(site);
    if (found == sites_.end()) {
        return 0;
    }
    const auto& counts = found->second.by_stage;
    return std::reduce(counts.begin(), counts.begin() + std::to_underlying(stage) + 1);
}

std::optional<int> UnderWay::least_depth(SiteId site) const {
    const auto found = sites_.find(site);
    return found == sites_.end() || found->second.depths.empty()
               ? std::nullopt
               : std::optional(*found->second.depths.begin());
}

}  // namespace amble::crawl
