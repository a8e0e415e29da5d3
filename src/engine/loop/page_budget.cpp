#include "engine/loop/page_budget.hpp"

#include "engine/loop/job_environment.hpp"

namespace amble {

PageBudget::PageBudget(JobEnvironment& engine)
    : settings_(engine.settings()),
      sites_(engine.sites()),
      quota_(engine.coordinator().page_quota()) {}

bool PageBudget::has_room_overall() const {
    return !quota_.room || quota_.reserved < *quota_.room;
}

bool PageBudget::has_room(SiteId site) const {
    const SiteRow& row = sites_.row(site);
    const auto own_limit = settings_.site_max_pages.of(row.name);
    const auto reserved = reserved_by_site_.find(site);
    const std::uint64_t claimed =
        row.pages + (reserved == reserved_by_site_.end() ? 0 : reserved->second);
    return has_room_overall() && (!own_limit || claimed < *own_limit);
}

bool PageBudget::is_spent(SiteId site) const {
    const SiteRow& row = sites_.row(site);
    const auto own_limit = settings_.site_max_pages.of(row.name);
    return pages_left() == 0 || (own_limit && row.pages >= *own_limit);
}

bool PageBudget::is_any_site_full() const {
    for (SiteId site; site.value < sites_.size(); ++site.value) {
        if (!has_room(site)) {
            return true;
        }
    }
    return false;
}

void PageBudget::reserve(SiteId site) {
    ++quota_.reserved;
    ++reserved_by_site_[site];
}

void PageBudget::spend(SiteId site) {
    release(site);
    ++quota_.pages;
    ++quota_.spent;
    if (quota_.room) {
        --*quota_.room;
    }
    ++sites_.edit(site).pages;
}

void PageBudget::release(SiteId site) {
    --quota_.reserved;
    if (--reserved_by_site_.at(site) == 0) {
        reserved_by_site_.erase(site);
    }
}

void PageBudget::uncount(SiteId site) {
    std::uint64_t& pages = sites_.edit(site).pages;
    pages -= pages > 0 ? 1 : 0;
}

void PageBudget::set_unfinished(UrlKey key, bool unfinished) {
    if (unfinished) {
        unfinished_.insert(key);
    } else {
        unfinished_.erase(key);
    }
}

void PageBudget::turn_away(SiteId site) {
    // A site at its own limit gains nothing from another's release.
    if (!has_room_overall() && in_line_.insert(site).second) {
        line_.push_back(site);
    }
}

std::optional<SiteId> PageBudget::next_in_line() {
    if (line_.empty() || !has_room_overall()) {
        return std::nullopt;
    }
    const SiteId site = line_.front();
    line_.pop_front();
    in_line_.erase(site);
    return site;
}

std::deque<SiteId> PageBudget::take_line() {
    in_line_.clear();
    return std::exchange(line_, {});
}

std::optional<std::uint64_t> PageBudget::pages_left() const {
    if (!settings_.max_pages) {
        return std::nullopt;
    }
    return *settings_.max_pages - std::min(quota_.pages, *settings_.max_pages);
}

}  // namespace amble
