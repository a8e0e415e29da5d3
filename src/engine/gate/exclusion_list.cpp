#include "engine/gate/exclusion_list.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "engine/gate/host_map.hpp"

namespace amble {

std::string Exclusion::explain() const {
    return fmt::format("{} is excluded{}{}", host, home_only ? ", except for its home page" : "",
                       note.empty() ? "" : fmt::format(" ({})", printable(note)));
}

void ExclusionList::add(Exclusion exclusion) {
    Exclusion& entry = by_host_[exclusion.host];
    entry = std::move(exclusion);
}

void ExclusionList::add_unless_weaker(Exclusion exclusion) {
    const Exclusion* known = entry_for(exclusion.host);
    if (!exclusion.home_only || !known || known->home_only) {
        add(std::move(exclusion));
    }
}

bool ExclusionList::remove(std::string_view host) {
    return by_host_.erase(std::string(host)) > 0;
}

std::vector<Exclusion> ExclusionList::entries() const {
    std::vector<Exclusion> entries;
    entries.reserve(by_host_.size());
    for (const auto& [host, entry] : by_host_) {
        entries.push_back(entry);
    }
    std::ranges::sort(entries, {}, &Exclusion::host);
    return entries;
}

const Exclusion* ExclusionList::entry_for(std::string_view host) const {
    const auto found = by_host_.find(host);
    return found == by_host_.end() ? nullptr : &found->second;
}

const Exclusion* ExclusionList::covering(std::string_view host) const {
    const Exclusion* strictest = nullptr;
    each_covering(by_host_, host, [&](const Exclusion& entry) {
        if (!strictest || (strictest->home_only && !entry.home_only)) {
            strictest = &entry;
        }
    });
    return strictest;
}

const Exclusion* ExclusionList::covering_wholly(std::string_view host) const {
    const Exclusion* entry = covering(host);
    return entry && !entry->home_only ? entry : nullptr;
}

const Exclusion* ExclusionList::forbidding(const Url& url) const {
    const bool is_home_or_robots = url.target() == "/" || url.target() == "/robots.txt";
    return is_home_or_robots ? covering_wholly(url.host()) : covering(url.host());
}

}  // namespace amble
