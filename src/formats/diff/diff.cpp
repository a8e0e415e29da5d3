#include "formats/diff/diff.hpp"

#include <span>

#include "formats/diff/change.hpp"
#include "formats/diff/unified.hpp"

namespace amble::diff {
namespace {

const Line* take_first(std::span<const Line>& lines) {
    const Line* first = lines.data();
    lines = lines.subspan(1);
    return first;
}

void add_rows(Change<const Line> change, std::vector<Row>& rows) {
    auto& [removed, added] = change;
    while (!removed.empty() || !added.empty()) {
        const bool left_is_lone = !removed.empty() && removed.front().counterpart == 0;
        const bool right_is_lone = !added.empty() && added.front().counterpart == 0;
        // An edited line waits until the unpaired lines on the other side have been emitted.
        Row row;
        if (!removed.empty() && (left_is_lone || !right_is_lone)) {
            row.left = take_first(removed);
        }
        if (!added.empty() && (right_is_lone || !left_is_lone)) {
            row.right = take_first(added);
        }
        rows.push_back(row);
    }
}

}  // namespace

std::vector<Span> Line::spans() const {
    std::vector<Span> pieces;
    const auto add = [&](Range range, bool changed) {
        if (range.start == range.end) {
            return;
        }
        if (!pieces.empty() && pieces.back().changed == changed) {
            range.start -= static_cast<std::uint32_t>(pieces.back().text.size());
            pieces.pop_back();
        }
        pieces.push_back({slice(range), changed});
    };
    std::uint32_t at = 0;
    for (const Range edit : edits) {
        add({at, edit.start}, false);
        add(edit, true);
        at = edit.end;
    }
    add({at, static_cast<std::uint32_t>(text.size())},
        kind != LineKind::context && counterpart == 0);
    return pieces;
}

Diff compare(std::string_view old_text, std::string_view new_text, std::size_t context) {
    // Goes through the stored form, so that a diff looks the same now and when it is shown later.
    return or_throw(parse_unified(unified(old_text, new_text, {.context = context})));
}

std::vector<Row> paired_rows(const Hunk& hunk) {
    std::vector<Row> rows;
    for (std::span<const Line> rest = hunk.lines; !rest.empty();) {
        if (rest.front().kind == LineKind::context) {
            const Line* line = take_first(rest);
            rows.push_back({line, line});
        } else {
            add_rows(take_change(rest), rows);
        }
    }
    return rows;
}

LineCounts count_lines(const Diff& diff) {
    LineCounts counts;
    for (const Hunk& hunk : diff) {
        for (const Line& line : hunk.lines) {
            counts.removed += line.kind == LineKind::removed ? 1 : 0;
            counts.added += line.kind == LineKind::added ? 1 : 0;
        }
    }
    return counts;
}

}  // namespace amble::diff
