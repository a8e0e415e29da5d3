#include "formats/diff/marks.hpp"

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "formats/diff/change.hpp"
#include "formats/diff/words.hpp"

namespace amble::diff {
namespace {

/// The words of some lines, as one sequence.
struct Words {
    std::vector<std::string_view> items;
    /// Where each line's words start in `items`, and then where the last line's end.
    std::vector<std::size_t> starts{0};

    explicit Words(std::span<const Line> lines) {
        for (const Line& line : lines) {
            split_words(line.text, items);
            starts.push_back(items.size());
        }
    }

    Items of_line(std::size_t line) const {
        return Items(items).subspan(starts[line], starts[line + 1] - starts[line]);
    }
    std::size_t line_of(std::size_t word) const {
        return static_cast<std::size_t>(std::ranges::upper_bound(starts, word) - starts.begin()) -
               1;
    }
};

/// A removed and an added line, by index in a change. `weight` is the bytes of their common words.
struct Pairing {
    std::size_t removed = 0;
    std::size_t added = 0;
    std::size_t weight = 0;
};

/// Aligns all the words of a change at once, which costs far less than trying each pair of lines,
/// and pairs each line with the one where most of its words went.
std::vector<Pairing> likely_pairs(const Words& before, const Words& after, StepBudget& budget) {
    if (before.starts.size() == 2 && after.starts.size() == 2) {
        return {Pairing{}};
    }
    std::vector<Pairing> overlaps;
    for (const Match match : align(before.items, after.items, budget)) {
        const Pairing next{before.line_of(match.before), after.line_of(match.after)};
        if (overlaps.empty() || overlaps.back().removed != next.removed ||
            overlaps.back().added != next.added) {
            overlaps.push_back(next);
        }
        overlaps.back().weight += before.items[match.before].size();
    }
    std::vector<Pairing> pairs;
    for (const Pairing& next : overlaps) {
        if (pairs.empty() ||
            (pairs.back().removed != next.removed && pairs.back().added != next.added)) {
            pairs.push_back(next);
        } else if (next.weight > pairs.back().weight) {
            pairs.back() = next;
        }
    }
    return pairs;
}

/// Unrelated sentences also share a "the" and a full stop. Word marks in those would only distract.
bool are_alike(Items before, Items after, std::span<const Match> common) {
    const auto is_wordy = [&](Match match) {
        const std::string_view word = before[match.before];
        return word.size() > 1 || is_alnum(word.front());
    };
    const auto words = static_cast<std::size_t>(std::ranges::count_if(common, is_wordy));
    const std::size_t shorter = std::min(before.size(), after.size());
    return words * 4 >= shorter && (words > 0 || before.size() == after.size());
}

Range range_of(std::string_view word, const Line& line) {
    const auto start = static_cast<std::uint32_t>(word.data() - line.text.data());
    return {start, start + static_cast<std::uint32_t>(word.size())};
}

/// Records an edit if the text between two common words differs, ignoring spaces that both share.
void mark_gap(Line& removed, Range old_gap, Line& added, Range new_gap) {
    const auto is_common_space = [&](std::uint32_t old_at, std::uint32_t new_at) {
        return old_gap.start < old_gap.end && new_gap.start < new_gap.end &&
               is_space(removed.text[old_at]) && removed.text[old_at] == added.text[new_at];
    };
    while (is_common_space(old_gap.start, new_gap.start)) {
        ++old_gap.start;
        ++new_gap.start;
    }
    while (is_common_space(old_gap.end - 1, new_gap.end - 1)) {
        --old_gap.end;
        --new_gap.end;
    }
    if (removed.slice(old_gap) != added.slice(new_gap)) {
        removed.edits.push_back(old_gap);
        added.edits.push_back(new_gap);
    }
}

void mark_pair(Line& removed, Items before, Line& added, Items after, StepBudget& budget) {
    const std::vector<Match> common = align(before, after, budget);
    if (!are_alike(before, after, common)) {
        return;
    }
    removed.counterpart = added.new_number;
    added.counterpart = removed.old_number;
    Range old_word;
    Range new_word;
    for (const Match match : common) {
        const Range old_next = range_of(before[match.before], removed);
        const Range new_next = range_of(after[match.after], added);
        mark_gap(removed, {old_word.end, old_next.start}, added, {new_word.end, new_next.start});
        old_word = old_next;
        new_word = new_next;
    }
    mark_gap(removed, {old_word.end, range_of(removed.text, removed).end}, added,
             {new_word.end, range_of(added.text, added).end});
}

void mark_change(const Change<Line>& change, StepBudget& budget) {
    const Words before(change.removed);
    const Words after(change.added);
    for (const Pairing& pair : likely_pairs(before, after, budget)) {
        mark_pair(change.removed[pair.removed], before.of_line(pair.removed),
                  change.added[pair.added], after.of_line(pair.added), budget);
    }
}

}  // namespace

void mark_words(Hunk& hunk, StepBudget& budget) {
    for (std::span<Line> rest = hunk.lines; !rest.empty();) {
        take_run(rest, LineKind::context);
        const Change<Line> change = take_change(rest);
        if (!change.removed.empty() && !change.added.empty()) {
            mark_change(change, budget);
        }
    }
}

}  // namespace amble::diff
