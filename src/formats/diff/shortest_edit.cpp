#include "formats/diff/shortest_edit.hpp"

#include <dtl/dtl.hpp>

#include <algorithm>

namespace amble::diff {
namespace {

// dtl keeps 24 bytes (a "point") for each failed comparison, and up to two more points per item
// while it finishes. At 2,000,000 points it restarts on the remainder, so these limits stay below.
constexpr std::size_t most_items = 400'000;
constexpr std::size_t most_steps = 1'000'000;
/// A comparison that succeeds stores nothing, and is this many times cheaper.
constexpr std::size_t successes_in_a_step = 8;

/// dtl cannot be cancelled, and leaks if an exception passes through it. So when the credit runs
/// out, everything compares equal: dtl then ends at once, and its result is discarded.
class MeteredEquality {
public:
    MeteredEquality() = default;
    explicit MeteredEquality(std::size_t& credit) : credit_(&credit) {}

    bool impl(Symbol a, Symbol b) const {
        *credit_ -= std::min(*credit_, a == b ? 1 : successes_in_a_step);
        return a == b || *credit_ == 0;
    }

private:
    std::size_t* credit_ = nullptr;
};

}  // namespace

std::optional<std::vector<Match>> longest_common(std::span<const Symbol> before,
                                                 std::span<const Symbol> after,
                                                 StepBudget& budget) {
    const std::size_t items = before.size() + after.size();
    if (items > most_items || items >= budget.left()) {
        return std::nullopt;
    }
    budget.spend(items);
    const std::size_t granted = std::min(budget.left(), most_steps) * successes_in_a_step;
    std::size_t credit = granted;
    dtl::Diff<Symbol, std::vector<Symbol>, MeteredEquality> search(
        {before.begin(), before.end()}, {after.begin(), after.end()}, MeteredEquality(credit));
    search.compose();
    budget.spend((granted - credit) / successes_in_a_step);
    if (credit == 0) {
        return std::nullopt;
    }

    std::vector<Match> matches;
    Match at;
    for (const auto& [symbol, edit] : search.getSes().getSequence()) {
        if (edit.type == dtl::SES_COMMON) {
            matches.push_back(at);
        }
        at.before += edit.type == dtl::SES_ADD ? 0 : 1;
        at.after += edit.type == dtl::SES_DELETE ? 0 : 1;
    }
    return matches;
}

}  // namespace amble::diff
