#include "jobs/watch/compare/headings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"

namespace amble::watch {
namespace {

constexpr std::size_t longest_part_of_heading = 60;

const dom::PlacedLine* first_own_line(const PageText& text, std::uint32_t start,
                                      std::uint32_t end) {
    for (std::uint32_t at = start; at < end; ++at) {
        if (const dom::PlacedLine& line = text.lines[text.shown[at]];
            line.place != dom::Place::frame) {
            return &line;
        }
    }
    return nullptr;
}

std::vector<std::string_view> cells_of(std::string_view row) {
    constexpr std::size_t most_read = 4000;
    std::vector<std::string_view> cells;
    for (const auto cell : std::views::split(row.substr(0, most_read), '\t')) {
        cells.emplace_back(cell.begin(), cell.end());
    }
    return cells;
}

/// The names of the columns in which edited rows differ.
std::string changed_columns(const PageText& before, const PageText& after,
                            const diff::Replacement& rows) {
    const std::uint32_t count = rows.new_end - rows.new_start;
    const auto header = count > 0 && count == rows.old_end - rows.old_start
                            ? after.lines[after.shown[rows.new_start]].header_row
                            : std::nullopt;
    const std::vector<std::string_view> names =
        cells_of(header ? std::string_view(after.lines[*header].text) : "");
    std::vector<bool> has_changed(names.size());
    for (std::uint32_t row = 0; row < count && names.size() > 2; ++row) {
        const auto old_cells = cells_of(before.lines[before.shown[rows.old_start + row]].text);
        const auto new_cells = cells_of(after.lines[after.shown[rows.new_start + row]].text);
        if (old_cells.size() != names.size() || new_cells.size() != names.size() ||
            old_cells.front() != new_cells.front()) {
            return {};
        }
        for (std::size_t column = 0; column < names.size(); ++column) {
            has_changed[column] = has_changed[column] || old_cells[column] != new_cells[column];
        }
    }
    std::string changed;
    for (std::size_t column = 0; column < names.size(); ++column) {
        if (has_changed[column]) {
            changed.append(changed.empty() ? "" : ", ").append(names[column]);
        }
    }
    return changed;
}

}  // namespace

std::string heading_of(const PageText& before, const PageText& after,
                       const diff::Replacement& lines) {
    const dom::PlacedLine* added = first_own_line(after, lines.new_start, lines.new_end);
    const dom::PlacedLine* line =
        added ? added : first_own_line(before, lines.old_start, lines.old_end);
    if (!line) {
        return {};
    }
    const PageText& text = added ? after : before;
    std::vector<std::string> parts{changed_columns(before, after, lines)};
    if (line->parent) {
        const dom::PlacedLine& parent = text.lines[*line->parent];
        parts.push_back(parent.text);
        // The page's headline adds nothing to a heading below it.
        if (parent.parent && text.lines[*parent.parent].level != 1 &&
            parent.parent < line->parent) {
            parts.push_back(text.lines[*parent.parent].text);
        }
    }
    std::erase(parts, "");
    for (std::string& part : parts) {
        part = shortened(part, longest_part_of_heading);
    }
    return fmt::format("{}", fmt::join(parts.rbegin(), parts.rend(), " › "));
}

}  // namespace amble::watch
