#include "jobs/audit/family_queue.hpp"

#include <algorithm>
#include <span>

namespace amble::audit {
namespace {

/// A family is judged after this many pages.
constexpr std::uint32_t trial_pages = 2;
/// One turn in this many goes to an untried family, or one large section would fill the cap.
constexpr std::uint64_t turns_a_trial = 4;

}  // namespace

FamilyQueue::Standing FamilyQueue::Family::standing() const {
    if (indexable > 0 && indexable * 3 >= read) {
        return proven;
    }
    if (read >= trial_pages) {
        return poor;
    }
    return read + under_way < trial_pages ? untried : on_trial;
}

// Poor families take turns, and one with some indexable pages gets more of them.
std::uint64_t FamilyQueue::Family::rank() const {
    return standing() == poor ? (read + under_way) / (indexable + 1) : waiting.front().first;
}

template <class Change>
void FamilyQueue::update(FamilyKey key, Change change) {
    Family& family = families_[key];
    if (!family.waiting.empty()) {
        ranked_.at(family.standing()).erase({family.rank(), key});
    }
    change(family);
    if (!family.waiting.empty()) {
        ranked_.at(family.standing()).emplace(family.rank(), key);
    }
}

void FamilyQueue::add(UrlId id, FamilyKey key) {
    update(key, [&](Family& family) { family.waiting.emplace_back(++added_, id); });
}

void FamilyQueue::promote(UrlId id, FamilyKey key) {
    update(key, [&](Family& family) { family.waiting.emplace_front(0, id); });
}

std::optional<UrlId> FamilyQueue::take(Patience patience) {
    std::array order{proven, untried, on_trial, poor};
    if (taken_ % turns_a_trial == turns_a_trial - 1) {
        std::swap(order[0], order[1]);
    }
    const std::size_t held = promising_under_way_ > 0 ? std::to_underlying(patience) : 0;
    for (const Standing standing : std::span(order).first(order.size() - held)) {
        if (const auto& families = ranked_.at(standing); !families.empty()) {
            UrlId id;
            update(families.begin()->second, [&](Family& family) {
                id = family.waiting.front().second;
                family.waiting.pop_front();
            });
            ++taken_;
            return id;
        }
    }
    return std::nullopt;
}

bool FamilyQueue::is_empty() const {
    return std::ranges::all_of(ranked_, [](const auto& families) { return families.empty(); });
}

bool FamilyQueue::note_begun(FamilyKey key) {
    const bool is_promising = families_[key].standing() != poor;
    promising_under_way_ += is_promising ? 1 : 0;
    update(key, [](Family& family) { ++family.under_way; });
    return is_promising;
}

void FamilyQueue::note_ended(FamilyKey key, bool was_promising, bool is_indexable) {
    promising_under_way_ -= was_promising ? 1 : 0;
    update(key, [&](Family& family) {
        --family.under_way;
        ++family.read;
        family.indexable += is_indexable ? 1 : 0;
    });
}

}  // namespace amble::audit
