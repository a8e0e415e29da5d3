#include "engine/settings/redirect_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "engine/settings/seed_file.hpp"
#include "engine/settings/sheet.hpp"
#include "engine/settings/start.hpp"

namespace amble {
namespace {

/// The rows that show how a sheet is laid out, and the columns that are looked at.
constexpr std::size_t rows_sampled = 200;
constexpr std::size_t most_map_columns = 100;
constexpr std::size_t most_map_warnings = 20;

using Cells = std::vector<std::string>;

struct SheetRow {
    std::size_t number = 0;
    std::string text;
};

/// Without blank rows and comments.
std::vector<SheetRow> filled_rows(std::string_view text) {
    std::vector<SheetRow> rows;
    for (std::size_t lines = 0; !text.empty();) {
        const std::size_t number = lines + 1;
        std::string row = with_plain_spaces(with_windows_1252(take_sheet_row(text, lines)));
        if (row.find_first_not_of(" \t,;|\"`\x1a") != std::string::npos &&
            !trim(row).starts_with("# ")) {
            rows.push_back({number, std::move(row)});
        }
    }
    return rows;
}

Cells cells_in(const SheetRow& row, char separator) {
    Cells cells =
        cells_of(separator == ' ' ? collapse_spaces(row.text) : row.text, {&separator, 1});
    cells.resize(std::min(cells.size(), most_map_columns));
    return cells;
}

bool is_address(const std::string& cell) {
    return SheetAddress::parse(cell).has_value();
}

/// The one that gives the most rows two addresses.
char separator_of(std::span<const SheetRow> sample) {
    return std::ranges::max({'\t', ',', ';', '|', ' '}, {}, [sample](char separator) {
        return std::ranges::count_if(sample, [separator](const SheetRow& row) {
            return std::ranges::count_if(cells_in(row, separator), is_address) >= 2;
        });
    });
}

enum class Role { none, old_address, new_address };

/// By the first word that tells, so that "Old URL to redirect" is the old one.
Role role_of(std::string_view heading) {
    static const auto old_words =
        split("old from source before original legacy current previous existing alt alte", " ");
    static const auto new_words =
        split("new to target destination after final expected neu neue ziel", " ");
    const std::string words = lowercase(heading);
    for (const std::string_view word : split(words, " _-():")) {
        if (std::ranges::count(old_words, word) > 0) {
            return Role::old_address;
        }
        if (std::ranges::count(new_words, word) > 0) {
            return Role::new_address;
        }
    }
    return Role::none;
}

struct Layout {
    char separator = ',';
    /// Of a title and a header.
    std::size_t leading_rows = 0;
    std::size_t old_column = 0;
    std::size_t new_column = 1;
};

/// The columns that hold addresses, the fullest first.
std::vector<std::size_t> filled_columns(std::span<const SheetRow> sample, char separator) {
    std::map<std::size_t, std::size_t> counts;
    for (const SheetRow& row : sample) {
        const Cells cells = cells_in(row, separator);
        for (std::size_t column = 0; column < cells.size(); ++column) {
            if (is_address(cells[column])) {
                ++counts[column];
            }
        }
    }
    std::vector<std::size_t> columns;
    columns.reserve(counts.size());
    for (const auto& [column, count] : counts) {
        columns.push_back(column);
    }
    std::ranges::stable_sort(columns, std::greater(),
                             [&](std::size_t column) { return counts[column]; });
    return columns;
}

/// Nothing unless two columns hold addresses. Without a header that says so, the old one is on the
/// left.
std::optional<Layout> layout_of(std::span<const SheetRow> sample) {
    Layout layout{separator_of(sample)};
    std::vector<std::size_t> columns = filled_columns(sample, layout.separator);
    if (columns.size() < 2) {
        return std::nullopt;
    }
    std::optional<std::size_t> old_column;
    std::optional<std::size_t> new_column;
    while (!old_column || !new_column) {
        const Cells cells = cells_in(sample[layout.leading_rows], layout.separator);
        if (std::ranges::any_of(cells, is_address)) {
            break;
        }
        const auto headed = [&](Role role) {
            const auto found = std::ranges::find_if(columns, [&](std::size_t column) {
                return column < cells.size() && role_of(cells[column]) == role;
            });
            return found == columns.end() ? std::nullopt : std::optional(*found);
        };
        // A title has one cell, and may have any words.
        const auto is_filled = [](const std::string& cell) { return !trim(cell).empty(); };
        if (std::ranges::count_if(cells, is_filled) > 1) {
            old_column = headed(Role::old_address);
            new_column = headed(Role::new_address);
        }
        ++layout.leading_rows;
    }
    std::erase_if(columns,
                  [&](std::size_t column) { return column == old_column || column == new_column; });
    if (!old_column && !new_column) {
        std::tie(layout.old_column, layout.new_column) = std::minmax(columns[0], columns[1]);
    } else {
        layout.old_column = old_column ? *old_column : columns.front();
        layout.new_column = new_column ? *new_column : columns.front();
    }
    return layout;
}

/// Collects a sheet's rows, and warnings about the bad ones.
class MapBuilder {
public:
    MapBuilder(std::string_view name, Layout layout) : name_(name), layout_(layout) {}

    void add(const SheetRow& row) {
        Cells cells = cells_in(row, layout_.separator);
        cells.resize(std::max(layout_.old_column, layout_.new_column) + 1);
        const auto from = SheetAddress::parse(cells[layout_.old_column]);
        const auto to = SheetAddress::parse(cells[layout_.new_column]);
        if (!from) {
            complain(row, fault_of(cells[layout_.old_column], "old") + "; skipped");
            return;
        }
        const std::string target = to ? to->text() : "";
        const auto [earlier, is_first] = seen_.try_emplace(from->text(), row.number, target);
        if (!is_first) {
            if (earlier->second.second != target) {
                complain(row, fmt::format("row {} sends the same address elsewhere; skipped",
                                          earlier->second.first));
            }
            return;
        }
        if (!to) {
            complain(row,
                     fault_of(cells[layout_.new_column], "new") + "; the old one is only followed");
        }
        map_.rows.push_back({*from, to});
    }

    RedirectMap finish() && {
        if (map_.bad_rows > most_map_warnings) {
            map_.warnings.push_back(
                fmt::format("{}: {} in all", name_, counted(map_.bad_rows, "bad row")));
        }
        return std::move(map_);
    }

private:
    static std::string fault_of(std::string_view cell, std::string_view which) {
        // What stands before an "@" may be a password.
        cell = trim(cell.substr(cell.rfind('@') + 1));
        return cell.empty()
                   ? fmt::format("there is no {} address", which)
                   : fmt::format(
                         "the {} address {} is neither one URL nor a path that begins with /",
                         which, in_quotes(cell));
    }

    void complain(const SheetRow& row, std::string_view fault) {
        if (++map_.bad_rows <= most_map_warnings) {
            map_.warnings.push_back(fmt::format("{}:{}: {}", name_, row.number, fault));
        }
    }

    std::string_view name_;
    Layout layout_;
    RedirectMap map_;
    /// By old address, its row's number and its new address.
    std::map<std::string, std::pair<std::size_t, std::string>> seen_;
};

}  // namespace

std::optional<SheetAddress> SheetAddress::parse(std::string_view cell) {
    cell = unwrapped(trim(cell));
    // A rule such as "/blog/*" stands for many addresses.
    if (cell.ends_with('*') || std::ranges::any_of(cell, is_control)) {
        return std::nullopt;
    }
    if (cell.starts_with('/')) {
        static const Url any_site = Url::parse("https://example.com/").value();
        return any_site.resolve(cell) ? std::optional(SheetAddress(std::string(cell)))
                                      : std::nullopt;
    }
    const Result<Start> start = Start::parse(cell);
    // "about.html" would pass for a host.
    if (!start || (start->is_bare && !cell.contains('/') && !cell.starts_with("www."))) {
        return std::nullopt;
    }
    return SheetAddress((start->is_bare ? "//" : "") + start->to_string());
}

Url SheetAddress::on(const Url& site) const {
    return site.resolve(reference_).value_or(site).without_credentials();
}

Result<RedirectMap> parse_redirect_map(std::string_view bytes, std::string_view name) {
    const Result<std::string> text = text_of_list(bytes, name);
    if (!text) {
        return std::unexpected(text.error());
    }
    const std::vector<SheetRow> rows = filled_rows(*text);
    const auto layout = layout_of(std::span(rows).first(std::min(rows.size(), rows_sampled)));
    if (!layout) {
        return bad_input(
            fmt::format("{} does not have two columns of addresses", name),
            "give an old and a new URL in each row, like /old-page,https://example.com/new-page");
    }
    MapBuilder builder(name, *layout);
    for (const SheetRow& row : std::span(rows).subspan(layout->leading_rows)) {
        builder.add(row);
    }
    return std::move(builder).finish();
}

}  // namespace amble
