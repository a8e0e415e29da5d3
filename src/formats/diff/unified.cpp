#include "formats/diff/unified.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <vector>

#include "base/text.hpp"
#include "formats/diff/align.hpp"

namespace amble::diff {
namespace {

/// Lines that differ: from `start` up to `end`, on each side.
struct Gap {
    Match start;
    Match end;
    std::string heading{};
};

/// Each with its line end.
std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    lines.reserve(static_cast<std::size_t>(std::ranges::count(text, '\n')) + 1);
    while (!text.empty()) {
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size()) + 1));
        text.remove_prefix(lines.back().size());
    }
    return lines;
}

std::vector<Gap> gaps_between(Items before, Items after, StepBudget budget) {
    std::vector<Match> matches = align(before, after, budget);
    matches.push_back(
        {static_cast<std::uint32_t>(before.size()), static_cast<std::uint32_t>(after.size())});
    std::vector<Gap> gaps;
    Match next;
    for (const Match match : matches) {
        if (match.before != next.before || match.after != next.after) {
            gaps.push_back({next, match});
        }
        next = {match.before + 1, match.after + 1};
    }
    return gaps;
}

/// In the unified format, an empty range has the number of the line before it.
std::string format_range(std::size_t start, std::size_t end) {
    if (end - start == 1) {
        return std::to_string(end);
    }
    return fmt::format("{},{}", start == end ? start : start + 1, end - start);
}

void write_lines(char sign, Items lines, std::size_t start, std::size_t end, std::string& out) {
    for (const std::string_view line : lines.subspan(start, end - start)) {
        out += sign;
        out += line;
        if (!line.ends_with('\n')) {
            out += "\n\\ No newline at end of file\n";
        }
    }
}

/// `lead` and `trail` are lines of context.
void write_hunk(std::span<const Gap> gaps, Items before, Items after, std::size_t lead,
                std::size_t trail, std::string& out) {
    const Match start = gaps.front().start;
    const Match end = gaps.back().end;
    const std::string& heading = gaps.front().heading;
    out += fmt::format("@@ -{} +{} @@{}{}\n", format_range(start.before - lead, end.before + trail),
                       format_range(start.after - lead, end.after + trail),
                       heading.empty() ? "" : " ", heading);
    std::size_t written = start.before - lead;
    for (const Gap& gap : gaps) {
        write_lines(' ', before, written, gap.start.before, out);
        write_lines('-', before, gap.start.before, gap.end.before, out);
        write_lines('+', after, gap.start.after, gap.end.after, out);
        written = gap.end.before;
    }
    write_lines(' ', before, written, written + trail, out);
}

}  // namespace

std::string unified(std::string_view old_text, std::string_view new_text,
                    const UnifiedOptions& options) {
    if (old_text == new_text) {
        return {};
    }
    const std::vector<std::string_view> before = lines_of(old_text);
    const std::vector<std::string_view> after = lines_of(new_text);
    std::vector<Gap> gaps =
        gaps_between(before, after, StepBudget(size_of(old_text) + size_of(new_text)));
    const std::size_t context = std::min(options.context, before.size());

    std::string out =
        fmt::format("--- {}\n+++ {}\n", printable(options.old_label), printable(options.new_label));
    for (Gap& gap : options.heading_of ? std::span(gaps) : std::span<Gap>()) {
        gap.heading = printable(
            options.heading_of({gap.start.before, gap.end.before, gap.start.after, gap.end.after}));
    }
    std::size_t first = 0;
    std::size_t lead = std::min<std::size_t>(context, gaps.front().start.before);
    for (std::size_t next = 1; next <= gaps.size(); ++next) {
        const bool is_last = next == gaps.size();
        const std::size_t between =
            (is_last ? before.size() : gaps[next].start.before) - gaps[next - 1].end.before;
        if (is_last || between > 2 * context || gaps[next].heading != gaps[first].heading) {
            const std::size_t trail = std::min(context, is_last ? between : between / 2);
            write_hunk(std::span(gaps).subspan(first, next - first), before, after, lead, trail,
                       out);
            lead = std::min(context, between - trail);
            first = next;
        }
    }
    return out;
}

}  // namespace amble::diff
