#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <set>
#include <unordered_map>

#include "jobs/crawl/crawl_item.hpp"

namespace amble::crawl {

/// The items that have been taken and not yet settled, by site.
class UnderWay {
public:
    void add(const CrawlItem& item);
    void remove(const CrawlItem& item);

    std::size_t sites() const { return sites_.size(); }
    bool has(SiteId site) const { return sites_.contains(site); }
    /// Those of `stage`, and of the stages before it.
    std::size_t count(SiteId site, Stage stage = Stage::doubted) const;
    /// Embeds aside. Nothing if there is none.
    std::optional<int> least_depth(SiteId site) const;

private:
    struct Items {
        std::array<std::size_t, stage_count> by_stage{};
        std::multiset<int> depths;
    };

    std::unordered_map<SiteId, Items> sites_;
};

}  // namespace amble::crawl
