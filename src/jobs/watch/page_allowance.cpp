#include "jobs/watch/page_allowance.hpp"

#include <set>

namespace amble::watch {

PageAllowance::PageAllowance(std::optional<std::uint64_t> most, const std::vector<Source>& sources,
                             VisitId visit, bool is_split) {
    // With less than a page for each, those that answer first would take all at every visit.
    if (!most || sources.empty() || (!is_split && *most >= sources.size())) {
        left_ = most;
        return;
    }
    std::set<std::string_view> names;
    for (const Source& source : sources) {
        names.insert(source.name);
    }
    const std::uint64_t spare = *most % names.size();
    std::uint64_t turn = static_cast<std::uint64_t>(visit.value) * spare;
    for (const std::string_view name : names) {
        shares_.emplace(name, (*most / names.size()) + (turn++ % names.size() < spare ? 1 : 0));
    }
}

bool PageAllowance::take(std::string_view source, std::uint64_t tried) {
    if (const auto share = shares_.find(source); share != shares_.end()) {
        return tried < share->second;
    }
    if (left_ == 0) {
        return false;
    }
    left_ = left_.transform([](std::uint64_t left) { return left - 1; });
    return true;
}

}  // namespace amble::watch
