#include "formats/diff/align.hpp"

#include <dtl/dtl.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <random>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "base/hash.hpp"

namespace amble::diff {
namespace {

/// Equal strings have equal symbols.
using Symbol = std::uint32_t;

/// Numbers distinct strings from 0, in the order met. It is one flat table, because a node for each
/// of a million lines costs more than the rest of their diff.
class SymbolTable {
public:
    /// It can hold `most` strings, which must outlive it.
    explicit SymbolTable(std::size_t most);

    Symbol symbol_of(std::string_view text);
    std::size_t size() const { return texts_.size(); }

private:
    std::vector<std::string_view> texts_;
    /// A symbol plus 1, or 0 if free.
    std::vector<Symbol> slots_;
};

/// A random multiplier, so that a hostile page cannot choose lines that collide in the table.
std::uint64_t hash_multiplier() {
    static const std::uint64_t factor = [] {
        std::random_device device;
        return std::uniform_int_distribution<std::uint64_t>()(device) | 1;
    }();
    return factor;
}

SymbolTable::SymbolTable(std::size_t most) : slots_(std::bit_ceil((2 * most) + 2)) {}

Symbol SymbolTable::symbol_of(std::string_view text) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = (hash64(text) * hash_multiplier()) >> std::countl_zero(std::uint64_t{mask});
    while (slots_[slot] != 0 && texts_[slots_[slot] - 1] != text) {
        slot = (slot + 1) & mask;
    }
    if (slots_[slot] == 0) {
        texts_.push_back(text);
        slots_[slot] = static_cast<Symbol>(texts_.size());
    }
    return slots_[slot] - 1;
}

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

/// A longest common subsequence, or nothing if it would exceed `budget` or take too much memory.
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

/// The items from `start` up to `end`, on each side.
struct Region {
    Match start;
    Match end;

    bool has_both_sides() const { return start.before < end.before && start.after < end.after; }
    std::size_t size() const { return (end.before - start.before) + (end.after - start.after); }
};

/// One side of a region, reduced to the items that the other side has too. No others can match, and
/// dropping them makes a rewritten text as quick to compare as a lightly edited one.
struct Side {
    std::vector<Symbol> symbols;
    std::vector<std::uint32_t> places;
    /// How often each symbol occurs, up to 2.
    std::vector<std::uint8_t> counts;

    void read(Items items, SymbolTable& table) {
        symbols.reserve(items.size());
        for (const std::string_view item : items) {
            symbols.push_back(table.symbol_of(item));
        }
    }

    void count(std::size_t distinct) {
        counts.resize(distinct);
        for (const Symbol symbol : symbols) {
            counts[symbol] = counts[symbol] == 0 ? 1 : 2;
        }
    }

    void keep_those_in(const Side& other, std::uint32_t first_place) {
        for (std::uint32_t i = 0; i < symbols.size(); ++i) {
            if (other.counts[symbols[i]] > 0) {
                symbols[places.size()] = symbols[i];
                places.push_back(first_place + i);
            }
        }
        symbols.resize(places.size());
    }
};

/// The longest subsequence of `pairs` (sorted by old index) whose new indices increase too.
std::vector<Match> longest_increasing(const std::vector<Match>& pairs) {
    // For each length, the last pair of the increasing subsequence that ends lowest.
    std::vector<std::size_t> ends;
    std::vector<std::size_t> previous(pairs.size());
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        const auto place = std::ranges::lower_bound(
            ends, pairs[i].after, {}, [&](std::size_t end) { return pairs[end].after; });
        previous[i] = place == ends.begin() ? 0 : *(place - 1);
        if (place == ends.end()) {
            ends.push_back(i);
        } else {
            *place = i;
        }
    }
    std::vector<Match> run(ends.size());
    std::size_t at = ends.empty() ? 0 : ends.back();
    for (std::size_t length = run.size(); length > 0; --length, at = previous[at]) {
        run[length - 1] = pairs[at];
    }
    return run;
}

/// The anchors of a patience diff, as indices into the two sides.
std::vector<Match> unique_anchors(const Side& before, const Side& after) {
    std::vector<std::uint32_t> place_after(after.counts.size());
    for (std::uint32_t i = 0; i < after.symbols.size(); ++i) {
        place_after[after.symbols[i]] = i;
    }
    std::vector<Match> pairs;
    for (std::uint32_t i = 0; i < before.symbols.size(); ++i) {
        const Symbol symbol = before.symbols[i];
        if (before.counts[symbol] == 1 && after.counts[symbol] == 1) {
            pairs.push_back({i, place_after[symbol]});
        }
    }
    return longest_increasing(pairs);
}

class Aligner {
public:
    Aligner(Items before, Items after, StepBudget& budget)
        : before_(before), after_(after), budget_(budget) {}

    std::vector<Match> run() && {
        add_region({{},
                    {static_cast<std::uint32_t>(before_.size()),
                     static_cast<std::uint32_t>(after_.size())}});
        while (!waiting_.empty()) {
            const Region region = waiting_.back();
            waiting_.pop_back();
            if (region.size() <= budget_.left()) {
                budget_.spend(region.size());
                solve(region);
            }
        }
        std::ranges::sort(matches_, {}, &Match::before);
        return std::move(matches_);
    }

private:
    bool is_equal(Match pair) const { return before_[pair.before] == after_[pair.after]; }

    /// Matches the region's common prefix and suffix, and queues the rest.
    void add_region(Region region) {
        auto& [start, end] = region;
        while (region.has_both_sides() && is_equal(start)) {
            matches_.push_back({start.before++, start.after++});
        }
        while (region.has_both_sides() && is_equal({end.before - 1, end.after - 1})) {
            matches_.push_back({--end.before, --end.after});
        }
        if (region.has_both_sides()) {
            waiting_.push_back(region);
        }
    }

    std::pair<Side, Side> sides_of(const Region& region) const {
        const auto& [start, end] = region;
        SymbolTable table(region.size());
        Side before;
        Side after;
        before.read(before_.subspan(start.before, end.before - start.before), table);
        after.read(after_.subspan(start.after, end.after - start.after), table);
        before.count(table.size());
        after.count(table.size());
        before.keep_those_in(after, start.before);
        after.keep_those_in(before, start.after);
        return {std::move(before), std::move(after)};
    }

    void solve(const Region& region) {
        const auto [before, after] = sides_of(region);
        if (before.symbols.empty()) {
            return;
        }
        if (const auto common = longest_common(before.symbols, after.symbols, budget_)) {
            for (const Match match : *common) {
                matches_.push_back({before.places[match.before], after.places[match.after]});
            }
            return;
        }
        std::vector<Match> anchors = unique_anchors(before, after);
        for (Match& anchor : anchors) {
            anchor = {before.places[anchor.before], after.places[anchor.after]};
        }
        if (anchors.empty()) {
            halve(region);
        } else {
            divide(region, anchors);
        }
    }

    void divide(const Region& region, const std::vector<Match>& anchors) {
        Match start = region.start;
        for (const Match anchor : anchors) {
            add_region({start, anchor});
            matches_.push_back(anchor);
            start = {anchor.before + 1, anchor.after + 1};
        }
        add_region({start, region.end});
    }

    /// With nothing to anchor on, the middles are the best guess at places that correspond.
    void halve(const Region& region) {
        const auto& [start, end] = region;
        const Match middle{std::midpoint(start.before, end.before),
                           std::midpoint(start.after, end.after)};
        add_region({middle, end});
        add_region({start, middle});
    }

    Items before_;
    Items after_;
    StepBudget& budget_;
    std::vector<Region> waiting_;
    std::vector<Match> matches_;
};

}  // namespace

StepBudget::StepBudget(Bytes input) : left_(8'000'000 + input.count) {}

std::vector<Match> align(Items before, Items after, StepBudget& budget) {
    return Aligner(before, after, budget).run();
}

}  // namespace amble::diff
