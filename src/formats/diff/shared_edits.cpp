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

/// Of a longer line, an example shows only the replaced words: one line may give many examples.
constexpr std::size_t longest_example = 1000;

/// Pages are visited in order.
void note_page(std::vector<std::size_t>& pages, std::size_t page) {
    if (pages.empty() || pages.back() != page) {
        pages.push_back(page);
    }
}

/// Where one edit occurs. An edit is a line removed, a line added, or some words replaced.
struct Tally {
    std::vector<std::size_t> pages;
    /// The pages where it is in a line whose edits all recur. This rules out coincidences, such as
    /// two rewritten sentences that both turn "a" into "the".
    std::vector<std::size_t> confirmed_pages;
    bool has_example = false;
};

/// A lone line, or an edited line with its counterpart.
struct ChangedLine {
    std::size_t page = 0;
    const Hunk* hunk = nullptr;
    Row row;
    /// One for each of the row's `edits`, or just one if it has none.
    std::vector<Tally*> tallies{};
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
    Hunk place{.old_start = whole.old_start, .new_start = whole.new_start};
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

/// Reduces `line` to the words of its edit number `edit`.
Line words_alone(const Line& line, std::size_t edit) {
    constexpr auto lead = static_cast<std::uint32_t>(std::string_view("… ").size());
    const Range range = line.edits[edit];
    return {.kind = line.kind,
            .old_number = line.old_number,
            .new_number = line.new_number,
            .counterpart = line.counterpart,
            .text = fmt::format("… {} …", line.slice(range)),
            .edits = {{lead, lead + range.end - range.start}}};
}

/// Gathers the lines that show one `SharedEdit`. They arrive in the order of their pages and rows.
class Example {
public:
    void add(const ChangedLine& line, std::size_t edit) {
        const auto [left, right] = line.row;
        const bool is_long = line.row.is_edit() && !left->edits.empty() &&
                             std::max(left->text.size(), right->text.size()) > longest_example;
        if (&line == last_ && !is_long) {
            return;
        }
        if (!last_ || last_->hunk != line.hunk) {
            diff_.push_back({.old_start = left ? left->old_number : line.hunk->old_start,
                             .new_start = right ? right->new_number : line.hunk->new_start});
        }
        last_ = &line;
        for (const Line* side : {left, right}) {
            if (side) {
                diff_.back().lines.push_back(is_long ? words_alone(*side, edit) : *side);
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
        for (const ChangedLine& line : lines_) {
            confirm_edits(line);
        }
    }

    std::vector<SharedEdit> shared() {
        std::map<std::vector<std::size_t>, Example> examples;
        for (const ChangedLine& line : lines_) {
            if (!do_all_edits_recur(line)) {
                continue;
            }
            for (std::size_t edit = 0; edit < line.tallies.size(); ++edit) {
                Tally& tally = *line.tallies[edit];
                if (is_shared(tally) && !std::exchange(tally.has_example, true)) {
                    examples[tally.pages].add(line, edit);
                }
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
                    if (side) {
                        remove_shared(*line, kept[place_in(hunk, side)]);
                    }
                }
            }
            append_trimmed(hunk, kept, diffs[page]);
        }
        return diffs;
    }

private:
    void read(std::size_t page, const Hunk& hunk) {
        const auto add = [&](Row row) -> ChangedLine& {
            lines_.push_back({page, &hunk, row});
            return lines_.back();
        };
        for (const Row& row : paired_rows(hunk)) {
            if (row.is_edit()) {
                read_edited(add(row));
            } else if (row.left != row.right) {
                if (row.left) {
                    count(add({.left = row.left}), "-" + row.left->text);
                }
                if (row.right) {
                    count(add({.right = row.right}), "+" + row.right->text);
                }
            }
        }
    }

    void read_edited(ChangedLine& line) {
        const auto [left, right] = line.row;
        for (std::size_t i = 0; i < left->edits.size(); ++i) {
            count(line, fmt::format("~{}\n{}", trim(left->slice(left->edits[i])),
                                    trim(right->slice(right->edits[i]))));
        }
        if (left->edits.empty()) {
            count(line, "=" + left->text);  // Only its line end differs.
        }
    }

    void count(ChangedLine& line, std::string edit) {
        Tally& tally = tallies_[std::move(edit)];
        note_page(tally.pages, line.page);
        line.tallies.push_back(&tally);
    }

    bool do_all_edits_recur(const ChangedLine& line) const {
        return std::ranges::all_of(
            line.tallies, [&](const Tally* tally) { return tally->pages.size() >= fewest_pages_; });
    }

    void confirm_edits(const ChangedLine& line) {
        if (do_all_edits_recur(line)) {
            for (Tally* tally : line.tallies) {
                note_page(tally->confirmed_pages, line.page);
            }
        }
    }

    bool is_shared(const Tally& tally) const {
        return tally.confirmed_pages.size() >= fewest_pages_;
    }

    void remove_shared(const ChangedLine& line, std::optional<Line>& side) const {
        if (std::ranges::all_of(line.tallies, [&](const Tally* t) { return is_shared(*t); })) {
            side.reset();
            return;
        }
        std::vector<Range> own_edits;
        for (std::size_t i = 0; i < side->edits.size(); ++i) {
            if (!is_shared(*line.tallies[i])) {
                own_edits.push_back(side->edits[i]);
            }
        }
        side->edits = std::move(own_edits);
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
