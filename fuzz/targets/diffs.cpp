// The input is two texts with a form feed between them, or a unified diff.

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/diff/unified.hpp"
#include "jobs/watch/compare/comparison.hpp"
#include "targets/target.hpp"

namespace amble::fuzz {
namespace {

void check_marks(const diff::Diff& changes) {
    for (const diff::Hunk& hunk : changes) {
        for (const diff::Line& line : hunk.lines) {
            std::string joined;
            for (const diff::Span& span : line.spans()) {
                expect(is_valid_utf8(span.text) || !is_valid_utf8(line.text));
                joined += span.text;
            }
            expect(joined == line.text);
        }
        for (const diff::Row& row : diff::paired_rows(hunk)) {
            expect(!row.is_edit() || row.left->edits.size() == row.right->edits.size());
        }
    }
}

std::string patched(std::string_view old_text, const diff::Diff& changes) {
    std::string text;
    std::uint32_t number = 1;
    const auto take_old_line = [&] {
        const std::string_view line = old_text.substr(0, old_text.find('\n'));
        const std::string_view whole = old_text.substr(0, line.size() + 1);
        old_text.remove_prefix(whole.size());
        ++number;
        return whole;
    };
    for (const diff::Hunk& hunk : changes) {
        while (number < hunk.old_start) {
            text += take_old_line();
        }
        for (const diff::Line& line : hunk.lines) {
            const std::string whole = line.text + (line.has_line_end ? "\n" : "");
            expect(line.kind == diff::LineKind::added || take_old_line() == whole);
            text += line.kind == diff::LineKind::removed ? "" : whole;
        }
    }
    return text.append(old_text);
}

/// As a watch compares two versions of a page, or of a file of text or JSON.
void check_comparison(std::string_view before, std::string_view after) {
    for (const std::string_view type : {"text/html", "text/plain"}) {
        const watch::Comparison result = watch::compare({before, type}, {after, type}, home(), {});
        expect(diff::parse_unified(result.diff).has_value() &&
               (before != after || !result.differs));
        expect(Evidence::decode(result.evidence.encode()) == result.evidence);
    }
    Evidence::decode(before).weight();
}

}  // namespace

void fuzz_diffs(std::string_view input) {
    if (const auto parsed = diff::parse_unified(input); is_accepted(parsed)) {
        check_marks(*parsed);
    }
    const auto adds = [](const diff::Line& line) { return line.kind == diff::LineKind::added; };
    expect(diff::parse_unified(diff::select_lines(input, true, adds)).has_value());
    const auto [old_text, new_text] = split_once(input, '\f');
    const diff::Diff changes = diff::compare(old_text, new_text);
    check_marks(changes);
    expect(patched(old_text, changes) == new_text);
    const auto read_back = diff::parse_unified(diff::unified(old_text, new_text));
    expect(read_back && patched(old_text, *read_back) == new_text);
    check_comparison(old_text, new_text);
}

}  // namespace amble::fuzz
