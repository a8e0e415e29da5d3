#include "engine/settings/seed_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/decompress.hpp"
#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "engine/settings/sheet.hpp"

namespace amble {
namespace {

constexpr std::size_t most_warnings = 20;

bool is_blank_or_comment(std::string_view line) {
    const std::size_t first = line.find_first_not_of(" \t,;|\"\x1a");
    if (first == std::string_view::npos) {
        return true;
    }
    // A sheet's row may begin with a formula's error.
    const auto begins_row = [&](std::string_view error) {
        return line.substr(first).starts_with(error);
    };
    return line[first] == '#' &&
           std::ranges::none_of(
               std::array{"#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!"}, begins_row);
}

/// Whether the line's first `mark` stands where it would hardly be part of a URL's path.
bool separates_cells(std::string_view line, char mark) {
    const std::string_view before = line.substr(0, line.find(mark));
    const bool is_in_a_path = std::ranges::count(before, '/') > (before.contains("://") ? 2 : 0);
    return before != line && (!is_in_a_path || before.ends_with('"') || before.ends_with('/') ||
                              line.ends_with(mark));
}

/// A comma or semicolon may be part of a URL, so it separates cells only in a file that is a
/// sheet: most of its first lines have one, and some line has it outside any path.
std::string separators_of(std::string_view text) {
    std::vector<std::string> sample;
    for (std::size_t lines = 0; !text.empty() && sample.size() < 100;) {
        const std::string row = take_sheet_row(text, lines);
        if (const std::string_view line = trim(row); !is_blank_or_comment(line)) {
            sample.emplace_back(line);
        }
    }
    std::string separators = "\t";
    for (const char mark : {',', ';', '|'}) {
        const auto has_mark = [mark](std::string_view line) { return line.contains(mark); };
        const auto is_row = [mark](std::string_view line) {
            return separates_cells(line.substr(0, line.find(" #")), mark);
        };
        if (std::ranges::count_if(sample, has_mark) * 2 > std::ssize(sample) &&
            std::ranges::any_of(sample, is_row)) {
            separators += mark;
        }
    }
    return separators;
}

/// A space may stand in a URL's path, but not after its host or a slash, nor before a URL.
std::string with_tabs_between_words(std::string line) {
    const std::size_t scheme_end = line.find("://");
    std::size_t slashes = 0;
    bool follows_a_slash = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char c = line[at];
        slashes += c == '/' ? 1 : 0;
        follows_a_slash = is_space(c) ? follows_a_slash : c == '/';
        if (c != ' ' || at == 0) {
            continue;
        }
        const std::string_view after = std::string_view(line).substr(at + 1);
        const bool ends_a_url = scheme_end < at && (follows_a_slash || slashes == 2);
        if (ends_a_url || starts_with_ignoring_case(after, "http://") ||
            starts_with_ignoring_case(after, "https://")) {
            line[at] = '\t';
        }
    }
    return line;
}

/// Reads a cell, also if it is an item of a list, such as "1. example.com" or "- <example.com>".
Result<Start> start_in_cell(std::string_view cell) {
    cell = trim(cell);
    const auto [first, rest] = split_once(cell, ' ');
    const std::string_view number = first.substr(0, first.find_last_not_of(".):") + 1);
    const bool is_marker =
        std::ranges::all_of(number, is_digit) || first == "-" || first == "*" || first == "\u2022";
    if (is_marker && !rest.empty()) {
        cell = unwrapped(trim(rest));
        // A path may hold a space, and a host cannot.
        if (const std::string_view word = split_once(cell, ' ').first; !word.contains('/')) {
            cell = word;
        }
    }
    return Start::parse(cell);
}

/// The cells that are addresses; only those with a scheme, if there are any.
std::vector<Start> starts_in(const std::string& line, std::string_view separators) {
    std::vector<Start> starts;
    const std::string row = with_tabs_between_words(line.substr(0, line.find(" #")));
    for (const std::string& cell : cells_of(row, separators)) {
        if (auto start = start_in_cell(cell)) {
            starts.push_back(std::move(*start));
        }
    }
    if (!std::ranges::all_of(starts, &Start::is_bare)) {
        std::erase_if(starts, [](const Start& start) { return start.is_bare; });
    }
    return starts;
}

/// Finds the addresses in a file's rows, by its header if it has one.
class Columns {
public:
    explicit Columns(std::string separators) : separators_(std::move(separators)) {}

    /// False unless the row is a header that names a column of addresses.
    bool take_header(const std::string& row) {
        const std::vector<std::string> cells = cells_of(row, separators_);
        // A title has one cell, and "#" may head a column of numbers.
        const auto is_filled = [](std::string_view cell) { return !trim(cell).empty(); };
        if (std::ranges::count_if(cells, is_filled) < 2 ||
            (is_blank_or_comment(row) && trim(cells.front()) != "#")) {
            return false;
        }
        std::vector<std::size_t> columns = address_columns(cells);
        if (columns.empty() || !starts_in(row, separators_).empty()) {
            return false;
        }
        columns_ = std::move(columns);
        width_ = cells.size();
        // Any other mark is part of a cell's text.
        std::erase_if(separators_, [&row](char mark) { return !row.contains(mark); });
        return true;
    }

    std::vector<Start> starts_of(const std::string& row) const {
        if (columns_.empty()) {
            return starts_in(row, separators_);
        }
        const std::vector<std::string> cells = cells_of(row, separators_);
        for (const std::size_t column : columns_) {
            if (auto starts = starts_in(column < cells.size() ? cells[column] : "", "\t");
                !starts.empty()) {
                return starts;
            }
        }
        // In a row of another shape, a name or a file could pass for a bare host.
        std::vector<Start> starts = starts_in(row, separators_);
        std::erase_if(starts,
                      [&](const Start& start) { return start.is_bare || cells.size() == width_; });
        return starts;
    }

private:
    std::string separators_;
    std::vector<std::size_t> columns_;
    std::size_t width_ = 0;
};

/// Collects a file's start URLs, and warnings about its other lines.
class SeedList {
public:
    explicit SeedList(std::string_view name) : name_(name) {}

    bool is_empty() const { return seeds_.starts.empty(); }

    void add(std::size_t number, std::vector<Start> starts) {
        if (starts.size() > 1 && !std::exchange(has_met_several_, true)) {
            seeds_.warnings.push_back(fmt::format(
                "{}:{}: of several addresses on a line, only the first is read", name_, number));
        }
        seeds_.starts.push_back(std::move(starts.front()));
    }

    /// Other code pages spell other letters with the same bytes, so the user is warned.
    void note_windows_1252(std::size_t number, const Start& start) {
        const std::string& href = start.url.href();
        if ((href.contains('%') || href.contains("xn--")) && !std::exchange(has_guessed_, true)) {
            seeds_.warnings.push_back(
                fmt::format("{}:{}: this is not UTF-8, and was read as Windows-1252: {}; if that "
                            "is wrong, save the file as UTF-8",
                            name_, number, href));
        }
    }

    void add_bad(std::size_t number, std::string_view line) {
        // What stands before an "@" may be a password.
        const std::string complaint =
            fmt::format("{}:{}: {} is not a web address", name_, number,
                        in_quotes(trim(line.substr(line.rfind('@') + 1))));
        if (++skipped_ == 1) {
            first_skipped_ = complaint;
        }
        if (skipped_ <= most_warnings) {
            seeds_.warnings.push_back(complaint + "; skipped");
        }
    }

    Result<Seeds> finish() && {
        if (seeds_.starts.empty()) {
            return bad_input(
                skipped_ == 0 ? fmt::format("{} lists nothing", name_) : first_skipped_,
                "give one address a line, like https://example.com/ or example.com");
        }
        if (skipped_ > most_warnings) {
            seeds_.warnings.push_back(
                fmt::format("{}: {} skipped in all", name_, counted(skipped_, "line")));
        }
        return std::move(seeds_);
    }

private:
    std::string_view name_;
    Seeds seeds_;
    bool has_met_several_ = false;
    bool has_guessed_ = false;
    std::size_t skipped_ = 0;
    std::string first_skipped_;
};

/// These formats are refused: read as a list, they would give URLs with markup attached.
std::string_view structured_format(std::string_view text) {
    text = trim(text.substr(0, 1024));
    const auto begins = [text](std::string_view start) {
        return starts_with_ignoring_case(text, start);
    };
    if (std::ranges::any_of(std::array{"<!", "<?xml", "<html", "<urlset"}, begins)) {
        return "HTML or XML";
    }
    const bool opens = begins("[") || begins("{");
    const std::string_view inside = trim(text.substr(opens ? 1 : 0));
    return opens && (inside.starts_with('"') || inside.starts_with('{')) ? "JSON" : "";
}

}  // namespace

std::string with_plain_spaces(std::string_view line) {
    std::string plain(line);
    for (const std::string_view blank : {"\u00a0", "\u200b", "\u3000", "\ufeff"}) {
        for (std::size_t at = 0; (at = plain.find(blank, at)) != std::string::npos;) {
            plain.replace(at, blank.size(), blank.size(), ' ');
        }
    }
    return plain;
}

Result<std::string> text_of_list(std::string_view bytes, std::string_view name) {
    Decompressed unzipped;
    if (is_gzip(bytes)) {
        unzipped = decompress(Codec::gzip, bytes, mebibytes(1024));
        if (unzipped.end != DecodeEnd::complete) {
            return bad_input(
                fmt::format("{} is a damaged gzip file, or holds more than 1 GiB", name),
                "check that it is the whole and right file");
        }
        bytes = unzipped.data;
    }
    Result<std::string> text = plain_text_of(bytes);
    if (!text) {
        return bad_input(fmt::format("{} {}", name, text.error().cause), text.error().remedy);
    }
    if (const std::string_view format = structured_format(*text); !format.empty()) {
        return bad_input(fmt::format("{} is {}", name, format),
                         format == "JSON"
                             ? "give one address a line, or CSV"
                             : "give one address a line, as `amble sitemap FILE` prints them");
    }
    return text;
}

Result<Seeds> parse_seeds(std::string_view bytes, std::string_view name) {
    const auto text = text_of_list(bytes, name);
    if (!text) {
        return std::unexpected(text.error());
    }
    Columns columns(separators_of(*text));
    SeedList list(name);
    std::string_view rest = *text;
    for (std::size_t lines = 0; !rest.empty();) {
        const std::size_t number = lines + 1;
        const std::string row = take_sheet_row(rest, lines);
        const std::string line = with_plain_spaces(with_windows_1252(row));
        if ((list.is_empty() && columns.take_header(line)) || is_blank_or_comment(line)) {
            continue;
        }
        if (std::vector<Start> starts = columns.starts_of(line); !starts.empty()) {
            if (!is_valid_utf8(row)) {
                list.note_windows_1252(number, starts.front());
            }
            list.add(number, std::move(starts));
        } else {
            list.add_bad(number, line);
        }
    }
    return std::move(list).finish();
}

}  // namespace amble
