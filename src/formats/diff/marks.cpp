#include "formats/diff/marks.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/diff/change.hpp"

namespace amble::diff {
namespace {

struct CodeRange {
    char32_t first;
    char32_t last;
};

constexpr char32_t joiner = 0x200d;

constexpr auto attached = std::to_array<CodeRange>({
    {0x0300, 0x036f},    // accents
    {0x0e31, 0x0e31},    // Thai vowels and tones
    {0x0e33, 0x0e3a},    //
    {0x0e47, 0x0e4e},    //
    {0x0eb1, 0x0eb1},    // Lao's
    {0x0eb3, 0x0ebc},    //
    {0x0ec8, 0x0ece},    //
    {0x102b, 0x103e},    // Myanmar's
    {0x17b4, 0x17d3},    // Khmer's
    {0x200c, joiner},    // joiners
    {0x20d0, 0x20ff},    // marks for symbols
    {0x3099, 0x309a},    // kana voicing
    {0xfe00, 0xfe0f},    // variation selectors
    {0x1f3fb, 0x1f3ff},  // skin tones
    {0xe0020, 0xe01ef},  // tags, and more variation selectors
});

constexpr auto standing_alone = std::to_array<CodeRange>({
    {0x0080, 0x00bf},    // Latin-1 punctuation and symbols
    {0x060c, 0x060c},    // Arabic comma
    {0x0964, 0x0965},    // Indic full stops
    {0x0e00, 0x0eff},    // Thai and Lao
    {0x1000, 0x109f},    // Myanmar
    {0x1780, 0x17ff},    // Khmer
    {0x2000, 0x2bff},    // punctuation and symbols
    {0x2e00, 0x9fff},    // Chinese and Japanese
    {0xf900, 0xfaff},    // more ideographs
    {0xfe30, 0xfe6f},    // their punctuation
    {0xff00, 0xffff},    // full-width and half-width forms
    {0x1f000, 0x1f1e5},  // emoji, but for the letters that pair into flags
    {0x1f200, 0x3ffff},  // more emoji, and rare ideographs
});

bool is_in(std::span<const CodeRange> ranges, char32_t c) {
    return c >= ranges.front().first && std::ranges::any_of(ranges, [c](const CodeRange& range) {
               return c >= range.first && c <= range.last;
           });
}

bool is_letter_or_digit(char32_t c) {
    return c < 0x80 ? is_alnum(static_cast<char>(c)) || c == '_' : !is_in(standing_alone, c);
}

bool is_ascii_digit(char32_t c) {
    return c >= '0' && c <= '9';
}

/// Whether `c`, between `previous` and `rest`, is the point in "2.5" or the apostrophe in "it's".
bool links(char32_t previous, char32_t c, std::string_view rest) {
    if (rest.empty()) {
        return false;
    }
    if (c == '.' || c == ',') {
        return is_ascii_digit(previous) && is_digit(rest.front());
    }
    return (c == '\'' || c == U'’') && is_alpha(rest.front());
}

/// Takes a word off the front of `text`, which starts with no space.
std::string_view take_word(std::string_view& text) {
    const char* start = text.data();
    char32_t previous = take_code_point(text);
    const bool is_word = is_letter_or_digit(previous);
    while (!text.empty() && !is_space(text.front())) {
        std::string_view rest = text;
        const char32_t c = take_code_point(rest);
        const bool continues = is_word && (is_letter_or_digit(c) || links(previous, c, rest));
        if (!continues && previous != joiner && !is_in(attached, c)) {
            break;
        }
        previous = c;
        text = rest;
    }
    return {start, text.begin()};
}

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

void split_words(std::string_view text, std::vector<std::string_view>& words) {
    while (!text.empty()) {
        if (is_space(text.front())) {
            text.remove_prefix(1);
        } else {
            words.push_back(take_word(text));
        }
    }
}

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
