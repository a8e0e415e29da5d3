#include "formats/diff/shared_edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace amble::diff {
namespace {

/// A shorter line, such as a price, means something only under its heading.
constexpr std::size_t shortest_plain_line = 40;

/// Where one edit occurs. An edit is a line removed, a line added, or a line and what it became.
struct Tally {
    std::vector<std::size_t> pages;
    /// Empty unless it is the same everywhere.
    std::string_view heading;
    bool has_example = false;
};

/// A lone line, or an edited line with its counterpart.
struct ChangedLine {
    std::size_t page = 0;
    const Hunk* hunk = nullptr;
    Row row;
    Tally* tally = nullptr;
};

std::size_t place_in(const Hunk& hunk, const Line* line) {
    return static_cast<std::size_t>(line - hunk.lines.data());
}

/// Keeps the context that touches a change, and starts a new hunk wherever context is left out.
void append_trimmed(const Hunk& whole, std::span<const std::optional<Line>> kept, Diff& diff) {
    std::vector<bool> is_shown(kept.size());
    for (const bool forwards : {true, false}) {
        bool touches_change = false;
        for (std::size_t step = 0; step < kept.size(); ++step) {
            const std::size_t i = forwards ? step : kept.size() - 1 - step;
            touches_change = kept[i] && (touches_change || kept[i]->kind != LineKind::context);
            is_shown[i] = is_shown[i] || touches_change;
        }
    }
    Hunk place{whole.old_start, whole.new_start, whole.heading};
    bool is_open = false;
    for (std::size_t i = 0; i < kept.size(); ++i) {
        const LineKind kind = whole.lines[i].kind;
        if (is_shown[i]) {
            if (!is_open) {
                diff.push_back(place);
            }
            diff.back().lines.push_back(*kept[i]);
        }
        is_open = is_shown[i] || (is_open && kind != LineKind::context);
        place.old_start += kind == LineKind::added ? 0 : 1;
        place.new_start += kind == LineKind::removed ? 0 : 1;
    }
}

/// Gathers the lines that show one `SharedEdit`. They arrive in the order of their pages and rows.
class Example {
public:
    void add(const ChangedLine& line) {
        const auto [left, right] = line.row;
        if (!last_ || last_->hunk != line.hunk || diff_.back().heading != line.tally->heading) {
            diff_.push_back({.old_start = left ? left->old_number : line.hunk->old_start,
                             .new_start = right ? right->new_number : line.hunk->new_start,
                             .heading = std::string(line.tally->heading)});
        }
        last_ = &line;
        for (const Line* side : {left, right}) {
            if (side) {
                diff_.back().lines.push_back(*side);
            }
        }
    }

    Diff finish() && {
        for (Hunk& hunk : diff_) {
            std::ranges::stable_sort(hunk.lines, {}, &Line::kind);
        }
        return std::move(diff_);
    }

private:
    Diff diff_;
    const ChangedLine* last_ = nullptr;
};

class Sorter {
public:
    Sorter(std::span<const Diff> pages, std::size_t fewest_pages)
        : page_count_(pages.size()), fewest_pages_(fewest_pages) {
        for (std::size_t page = 0; page < pages.size(); ++page) {
            for (const Hunk& hunk : pages[page]) {
                read(page, hunk);
            }
        }
    }

    std::vector<SharedEdit> shared() {
        std::map<std::vector<std::size_t>, Example> examples;
        for (const ChangedLine& line : lines_) {
            if (is_shared(line) && !std::exchange(line.tally->has_example, true)) {
                examples[line.tally->pages].add(line);
            }
        }
        std::vector<SharedEdit> edits;
        edits.reserve(examples.size());
        for (auto& [pages, example] : examples) {
            edits.push_back({std::move(example).finish(), pages});
        }
        std::ranges::stable_sort(edits, std::greater(),
                                 [](const SharedEdit& edit) { return edit.pages.size(); });
        return edits;
    }

    std::vector<Diff> own() const {
        std::vector<Diff> diffs(page_count_);
        for (auto line = lines_.begin(); line != lines_.end();) {
            const Hunk& hunk = *line->hunk;
            const std::size_t page = line->page;
            std::vector<std::optional<Line>> kept(hunk.lines.begin(), hunk.lines.end());
            for (; line != lines_.end() && line->hunk == &hunk; ++line) {
                for (const Line* side : {line->row.left, line->row.right}) {
                    if (side && is_shared(*line)) {
                        kept[place_in(hunk, side)].reset();
                    }
                }
            }
            append_trimmed(hunk, kept, diffs[page]);
        }
        return diffs;
    }

private:
    void read(std::size_t page, const Hunk& hunk) {
        for (const Row& row : paired_rows(hunk)) {
            if (row.is_edit()) {
                count({page, &hunk, row}, fmt::format("~{}\n{}", row.left->text, row.right->text));
            } else if (row.left != row.right) {
                if (row.left) {
                    count({page, &hunk, {.left = row.left}}, "-" + row.left->text);
                }
                if (row.right) {
                    count({page, &hunk, {.right = row.right}}, "+" + row.right->text);
                }
            }
        }
    }

    void count(ChangedLine line, std::string edit) {
        const std::string& heading = line.hunk->heading;
        if ((line.row.right ? line.row.right : line.row.left)->text.size() < shortest_plain_line) {
            edit += "\n" + heading;
        }
        Tally& tally = tallies_[std::move(edit)];
        const bool is_agreed = tally.pages.empty() || tally.heading == heading;
        tally.heading = is_agreed ? std::string_view(heading) : std::string_view();
        if (tally.pages.empty() || tally.pages.back() != line.page) {
            tally.pages.push_back(line.page);
        }
        line.tally = &tally;
        lines_.push_back(line);
    }

    bool is_shared(const ChangedLine& line) const {
        return line.tally->pages.size() >= fewest_pages_;
    }

    std::size_t page_count_;
    std::size_t fewest_pages_;
    StringMap<Tally> tallies_;
    std::vector<ChangedLine> lines_;
};

}  // namespace

SortedEdits find_shared_edits(std::span<const Diff> pages, std::size_t fewest_pages) {
    Sorter sorter(pages, fewest_pages);
    return {sorter.shared(), sorter.own()};
}

}  // namespace amble::diff
