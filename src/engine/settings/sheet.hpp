#pragma once

#include <string>
#include <string_view>
#include <vector>

// The rows and cells of CSV and similar formats. Stray quotes are tolerated.
namespace amble {

/// Takes the next line, and those that a quoted cell in it spans, joined by spaces. A quote that is
/// not closed soon, or not at the end of a cell, spans nothing. Adds the lines taken to `lines`.
std::string take_sheet_row(std::string_view& text, std::size_t& lines);

/// Nothing separates within double quotes that begin a cell.
std::vector<std::string> cells_of(std::string_view row, std::string_view separators);

/// The columns whose headings suggest web addresses, best match first.
std::vector<std::size_t> address_columns(const std::vector<std::string>& headings);

}  // namespace amble
