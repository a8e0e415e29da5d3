#include "engine/settings/sheet.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "base/text.hpp"

namespace amble {
namespace {

constexpr std::size_t most_lines_of_a_row = 100;
/// Each is tried in every row.
constexpr std::size_t most_address_columns = 50;
constexpr std::string_view any_separator = "\t,;|";

/// Follows the quotes of a row, a character at a time.
class Quoting {
public:
    explicit Quoting(std::string_view separators) : separators_(separators) {}

    /// True if `c` ends a cell.
    bool read(char c) {
        if (state_ == State::quoted) {
            state_ = c == '"' ? State::closed : State::quoted;
        } else if ((state_ == State::closed ? any_separator : separators_).contains(c)) {
            state_ = State::fresh;
            return true;
        } else if (c == '"' && state_ != State::plain) {
            state_ = State::quoted;
        } else if (c != ' ') {
            has_stray_ = has_stray_ || state_ == State::closed;
            state_ = State::plain;
        }
        return false;
    }

    void read(std::string_view text) {
        for (const char c : text) {
            read(c);
        }
    }

    bool is_open() const { return state_ == State::quoted; }
    /// Whether a cell went on after its closing quote.
    bool has_stray() const { return has_stray_; }

private:
    enum class State { fresh, plain, quoted, closed };

    std::string_view separators_;
    State state_ = State::fresh;
    bool has_stray_ = false;
};

/// Lower is better. A whole heading beats a heading's last word, such as "Logo URL".
std::optional<std::size_t> rank_of_heading(std::string_view heading) {
    constexpr auto names = std::to_array<std::string_view>(
        {"url", "urls", "uri", "website", "websites", "homepage", "domain", "domains",
         "domain name", "host", "hosts", "hostname", "host name", "site", "sites", "link", "links",
         "address"});
    std::string words = lowercase(trim(heading));
    std::ranges::replace_if(words, [](char c) { return c == '_' || c == '-'; }, ' ');
    const auto* name = std::ranges::find_if(names, [&](std::string_view known) {
        return words == known || words.ends_with(std::string(" ").append(known));
    });
    if (name == names.end()) {
        return std::nullopt;
    }
    // "Address" could also mean a postal address.
    const bool is_plain = words == *name && words != "address";
    return static_cast<std::size_t>(name - names.begin()) + (is_plain ? 0 : names.size());
}

}  // namespace

std::string take_sheet_row(std::string_view& text, std::size_t& lines) {
    const std::string_view first = take_line(text);
    ++lines;
    if (!first.contains('"') || trim(first).starts_with("# ")) {
        return std::string(first);
    }
    Quoting quoting(any_separator);
    quoting.read(first);
    std::string row(first);
    std::string_view rest = text;
    std::size_t more = 0;
    for (; quoting.is_open() && !rest.empty() && more < most_lines_of_a_row; ++more) {
        const std::string_view line = take_line(rest);
        quoting.read(line);
        row.append(" ").append(line);
    }
    // One cell alone is a list that was copied with quotes around it.
    if (quoting.is_open() || quoting.has_stray() || cells_of(row, any_separator).size() == 1) {
        return std::string(first);
    }
    text = rest;
    lines += more;
    return row;
}

std::vector<std::string> cells_of(std::string_view row, std::string_view separators) {
    std::vector<std::string> cells(1);
    Quoting quoting(separators);
    for (const char c : row) {
        if (quoting.read(c)) {
            cells.emplace_back();
        } else if (c != '"') {
            cells.back() += c;
        }
    }
    return cells;
}

std::vector<std::size_t> address_columns(const std::vector<std::string>& headings) {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < headings.size(); ++column) {
        if (rank_of_heading(headings[column])) {
            columns.push_back(column);
        }
    }
    std::ranges::sort(columns, {}, [&](std::size_t column) {
        return std::pair(rank_of_heading(headings[column]), column);
    });
    columns.resize(std::min(columns.size(), most_address_columns));
    return columns;
}

}  // namespace amble
