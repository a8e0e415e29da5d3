#include "jobs/watch/digest/sample.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace amble {
namespace {

/// The kinds in their order, then the pages that have only shared edits.
constexpr std::size_t group_count = change_kinds.size() + 1;

std::size_t group_of(const Outline::Entry& entry) {
    const auto* kind = std::ranges::find(change_kinds, entry.change->kind);
    return entry.is_covered() ? change_kinds.size()
                              : static_cast<std::size_t>(kind - change_kinds.begin());
}

}  // namespace

std::vector<std::size_t> fair_sample(const Outline& outline, std::size_t most) {
    most = std::min(most, outline.entries.size());
    std::array<std::vector<std::size_t>, group_count> groups;
    for (std::size_t i = 0; i < outline.entries.size(); ++i) {
        groups.at(group_of(outline.entries[i])).push_back(i);
    }

    std::set<std::size_t> chosen;
    const auto choose = [&](const std::vector<std::size_t>& places, std::size_t turn) {
        if (turn < places.size() && chosen.size() < most) {
            chosen.insert(places[turn]);
        }
    };
    for (std::size_t turn = 0; chosen.size() < most; ++turn) {
        if (turn < outline.shared.size()) {
            choose(outline.shared[turn].pages, 0);
        }
        for (const auto& group : groups) {
            choose(group, turn);
        }
    }

    std::vector<std::size_t> sample;
    for (const auto& group : groups) {
        std::ranges::copy_if(group, std::back_inserter(sample),
                             [&](std::size_t place) { return chosen.contains(place); });
    }
    return sample;
}

}  // namespace amble
