#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "formats/diff/marks.hpp"
#include "formats/diff/unified.hpp"

namespace amble::diff {
namespace {

/// Keeps line numbers and offsets within 32 bits.
constexpr Bytes largest_diff = mebibytes(1024);
constexpr std::uint64_t highest_line = 1'000'000'000;

/// For one side of a hunk: the next line number, and how many lines are still expected.
struct Remaining {
    std::uint32_t number = 0;
    std::uint32_t count = 0;
};

/// Reads "-12,3" or "+7".
std::optional<Remaining> parse_range(std::string_view text, char sign) {
    if (!text.starts_with(sign)) {
        return std::nullopt;
    }
    const auto [first, second] = split_once(text.substr(1), ',');
    const std::optional<std::uint64_t> start = parse_unsigned(first);
    const std::optional<std::uint64_t> count = text.contains(',') ? parse_unsigned(second) : 1;
    if (!start || !count || std::max(*start, *count) > highest_line ||
        (*start == 0 && *count > 0)) {
        return std::nullopt;
    }
    return Remaining{static_cast<std::uint32_t>(*count == 0 ? *start + 1 : *start),
                     static_cast<std::uint32_t>(*count)};
}

class Reader {
public:
    explicit Reader(std::string_view text) : rest_(text) {}

    Diff read() {
        while (rest_.starts_with("--- ") || rest_.starts_with("+++ ")) {
            next_line();
        }
        Diff diff;
        while (!rest_.empty()) {
            diff.push_back(read_hunk());
        }
        return diff;
    }

private:
    std::string_view next_line() {
        ++line_number_;
        const auto [line, rest] = split_once(rest_, '\n');
        rest_ = rest;
        return line;
    }

    [[noreturn]] void fail(std::string_view cause) const {
        throw Failure(bad_input(fmt::format("line {} of the diff: {}", line_number_, cause),
                                "compare the two versions again"));
    }

    Hunk read_hunk() {
        const auto [opening, ranges] = split_once(next_line(), ' ');
        const auto [old_range, rest] = split_once(ranges, ' ');
        const auto [new_range, closing] = split_once(rest, ' ');
        const std::optional<Remaining> old_side = parse_range(old_range, '-');
        const std::optional<Remaining> new_side = parse_range(new_range, '+');
        if (opening != "@@" || !old_side || !new_side || !closing.starts_with("@@")) {
            fail("expected a header such as \"@@ -1,3 +1,4 @@\"");
        }
        old_ = *old_side;
        new_ = *new_side;
        Hunk hunk{old_.number, new_.number, std::string(trim(closing.substr(2)))};
        hunk.lines.reserve(std::min<std::size_t>(old_.count + new_.count, rest_.size() / 2));
        while (old_.count > 0 || new_.count > 0) {
            hunk.lines.push_back(read_line());
        }
        return hunk;
    }

    Line read_line() {
        if (rest_.empty()) {
            fail("it ends in the middle of a hunk");
        }
        const std::string_view written = next_line();
        Line line;
        if (written.starts_with('-')) {
            line.kind = LineKind::removed;
        } else if (written.starts_with('+')) {
            line.kind = LineKind::added;
        } else if (!written.starts_with(' ')) {
            fail("expected a line that starts with a space, - or +");
        }
        line.text = written.substr(1);
        line.old_number = line.kind == LineKind::added ? 0 : take_number(old_);
        line.new_number = line.kind == LineKind::removed ? 0 : take_number(new_);
        if (rest_.starts_with('\\')) {
            next_line();
            line.has_line_end = false;
        }
        return line;
    }

    std::uint32_t take_number(Remaining& side) const {
        if (side.count == 0) {
            fail("the hunk is longer than its header says");
        }
        --side.count;
        return side.number++;
    }

    std::string_view rest_;
    std::size_t line_number_ = 0;
    Remaining old_;
    Remaining new_;
};

void write_selected(const Hunk& hunk, bool with_heading, std::string& out) {
    const auto count_all_but = [&](LineKind kind) {
        return hunk.lines.size() -
               static_cast<std::size_t>(std::ranges::count(hunk.lines, kind, &Line::kind));
    };
    const auto range = [](std::uint32_t start, std::size_t count) {
        return fmt::format("{},{}", count == 0 ? start - 1 : start, count);
    };
    out += fmt::format("@@ -{} +{} @@ {}\n", range(hunk.old_start, count_all_but(LineKind::added)),
                       range(hunk.new_start, count_all_but(LineKind::removed)),
                       with_heading ? hunk.heading : "");
    for (const Line& line : hunk.lines) {
        out += std::string_view(" -+")[static_cast<std::size_t>(line.kind)];
        out.append(line.text).push_back('\n');
    }
}

}  // namespace

std::string select_lines(std::string_view text, bool with_headings,
                         const std::function<bool(const Line&)>& keeps) {
    Diff diff;
    try {
        diff = size_of(text) > largest_diff ? Diff() : Reader(text).read();
    } catch (const Failure&) {
        return {};
    }
    const auto is_change = [](const Line& line) { return line.kind != LineKind::context; };
    std::string out;
    for (Hunk& hunk : diff) {
        std::erase_if(hunk.lines,
                      [&](const Line& line) { return is_change(line) && !keeps(line); });
        if (std::ranges::any_of(hunk.lines, is_change)) {
            write_selected(hunk, with_headings, out);
        }
    }
    return out;
}

Result<Diff> parse_unified(std::string_view text) {
    if (size_of(text) > largest_diff) {
        return bad_input(fmt::format("the diff is larger than {}", format_bytes(largest_diff)),
                         "compare smaller texts");
    }
    try {
        Diff diff = Reader(text).read();
        StepBudget budget(size_of(text));
        for (Hunk& hunk : diff) {
            mark_words(hunk, budget);
        }
        return diff;
    } catch (const Failure& failure) {
        return std::unexpected(failure.error());
    }
}

}  // namespace amble::diff
