#include "jobs/watch/digest/excerpt.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "formats/diff/terminal.hpp"

namespace amble {
namespace {

using diff::Line;

constexpr std::size_t longest_heading = 200;

Line clipped(const Line& line, const ExcerptLimits& limits) {
    Line shown{.kind = line.kind,
               .old_number = line.old_number,
               .new_number = line.new_number,
               .counterpart = line.counterpart};
    const auto append = [&](diff::Range range) {
        const auto start = static_cast<std::uint32_t>(shown.text.size());
        shown.text += diff::without_middle(line.slice(range), Bytes{limits.longest_span});
        return diff::Range{start, static_cast<std::uint32_t>(shown.text.size())};
    };
    std::uint32_t at = 0;
    for (const diff::Range edit : line.edits) {
        if (shown.edits.size() == limits.edits_a_line) {
            shown.text += " …";
            return shown;
        }
        append({at, edit.start});
        shown.edits.push_back(append(edit));
        at = edit.end;
    }
    append({at, static_cast<std::uint32_t>(line.text.size())});
    return shown;
}

bool is_change(const diff::Row& row) {
    return row.left != row.right;
}

bool is_near_a_change(std::span<const diff::Row> rows, std::size_t at, std::size_t distance) {
    const std::size_t first = at - std::min(at, distance);
    const std::size_t end = std::min(rows.size(), at + distance + 1);
    return std::ranges::any_of(rows.subspan(first, end - first), is_change);
}

/// Puts rows back together as hunks. Cutting by rows keeps both versions of an edited line.
class ExcerptWriter {
public:
    explicit ExcerptWriter(const ExcerptLimits& limits) : limits_(limits) {}

    void add(const diff::Row& row) {
        if (!is_change(row)) {
            end_run();
        }
        if (row.left) {
            hunk_.lines.push_back(clipped(*row.left, limits_));
        }
        if (row.right && is_change(row)) {
            added_.push_back(clipped(*row.right, limits_));
        }
    }

    void end_hunk(const std::string& heading, diff::Diff& into) {
        end_run();
        hunk_.heading = shortened(heading, longest_heading);
        if (!hunk_.lines.empty()) {
            into.push_back(std::exchange(hunk_, {}));
        }
    }

private:
    void end_run() {
        std::ranges::move(added_, std::back_inserter(hunk_.lines));
        added_.clear();
    }

    const ExcerptLimits& limits_;
    diff::Hunk hunk_;
    /// Added lines, held back to follow the removed lines of their run.
    std::vector<Line> added_;
};

}  // namespace

Excerpt excerpt_of(const diff::Diff& whole, const ExcerptLimits& limits) {
    Excerpt excerpt;
    ExcerptWriter writer(limits);
    std::size_t room = limits.rows;
    for (const diff::Hunk& hunk : whole) {
        const std::vector<diff::Row> rows = diff::paired_rows(hunk);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (room == 0) {
                excerpt.more_rows += is_change(rows[i]) ? 1U : 0U;
            } else if (is_near_a_change(rows, i, limits.context)) {
                writer.add(rows[i]);
                --room;
            } else {
                writer.end_hunk(hunk.heading, excerpt.diff);
            }
        }
        writer.end_hunk(hunk.heading, excerpt.diff);
    }
    return excerpt;
}

}  // namespace amble
