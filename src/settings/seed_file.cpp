#include "settings/seed_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/decompress.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble {
namespace {

constexpr std::size_t most_warnings = 20;

/// Pasted text brings spaces that are not ASCII's, and joined files bring byte order marks.
std::string with_plain_spaces(std::string_view line) {
    std::string plain(line);
    for (const std::string_view blank : {"\u00a0", "\u200b", "\u3000", "\ufeff"}) {
        for (std::size_t at = 0; (at = plain.find(blank, at)) != std::string::npos;) {
            plain.replace(at, blank.size(), blank.size(), ' ');
        }
    }
    return plain;
}

bool is_blank_or_comment(std::string_view line) {
    const std::size_t first = line.find_first_not_of(" \t,;|\"\x1a");
    return first == std::string_view::npos || line[first] == '#';
}

/// Splits a row of a sheet. Within double quotes, nothing separates.
std::vector<std::string> cells_of(std::string_view line, std::string_view separators) {
    std::vector<std::string> cells(1);
    bool is_quoted = false;
    for (const char c : line) {
        if (c == '"') {
            is_quoted = !is_quoted;
        } else if (!is_quoted && separators.contains(c)) {
            cells.emplace_back();
        } else {
            cells.back() += c;
        }
    }
    return cells;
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
    std::vector<std::string_view> sample;
    while (!text.empty() && sample.size() < 100) {
        if (const std::string_view line = trim(take_line(text)); !is_blank_or_comment(line)) {
            sample.push_back(line.substr(0, line.find(" #")));
        }
    }
    std::string separators = "\t";
    for (const char mark : {',', ';', '|'}) {
        const auto has_mark = [mark](std::string_view line) { return line.contains(mark); };
        const auto is_row = [mark](std::string_view line) { return separates_cells(line, mark); };
        if (std::ranges::count_if(sample, has_mark) * 2 > std::ssize(sample) &&
            std::ranges::any_of(sample, is_row)) {
            separators += mark;
        }
    }
    return separators;
}

/// The first cell that is an address; one with a scheme, if there is any.
std::optional<Start> start_in(std::string_view line, std::string_view separators) {
    std::optional<Start> best;
    for (const std::string& cell : cells_of(line.substr(0, line.find(" #")), separators)) {
        auto start = Start::parse(cell);
        if (start && (!best || (best->is_bare && !start->is_bare))) {
            best = std::move(*start);
        }
    }
    return best;
}

Result<std::string> text_of(std::string_view bytes, std::string_view name) {
    if (bytes.starts_with("PK\x03\x04")) {
        return bad_input(fmt::format("{} is a workbook or a zip file", name),
                         "save it as CSV or text");
    }
    if (!is_gzip(bytes)) {
        return decode_text_file(bytes);
    }
    const Decompressed plain = decompress(Codec::gzip, bytes, mebibytes(1024));
    if (plain.end != DecodeEnd::complete) {
        return bad_input(fmt::format("{} is a damaged gzip file, or holds more than 1 GiB", name),
                         "check that it is the whole and right file");
    }
    return decode_text_file(plain.data);
}

}  // namespace

Result<Seeds> parse_seeds(std::string_view bytes, std::string_view name) {
    const auto text = text_of(bytes, name);
    if (!text) {
        return std::unexpected(text.error());
    }
    const std::string separators = separators_of(*text);
    Seeds seeds;
    std::size_t bad_lines = 0;
    std::string_view rest = *text;
    for (std::size_t number = 1; !rest.empty(); ++number) {
        const std::string line = with_plain_spaces(take_line(rest));
        if (is_blank_or_comment(line)) {
            continue;
        }
        if (auto start = start_in(line, separators)) {
            seeds.starts.push_back(std::move(*start));
        } else if (++bad_lines <= most_warnings) {
            seeds.warnings.push_back(
                fmt::format("{}:{}: {} is not a web address", name, number,
                            in_quotes(trim(line.substr(line.rfind('@') + 1)))));
        }
    }
    if (seeds.starts.empty()) {
        return bad_input(
            bad_lines == 0 ? fmt::format("{} lists nothing", name) : seeds.warnings.front(),
            "give one address a line, like https://example.com/ or example.com");
    }
    for (std::string& warning : seeds.warnings) {
        warning += "; skipped";
    }
    if (bad_lines > most_warnings) {
        seeds.warnings.push_back(
            fmt::format("{}: {} skipped in all", name, counted(bad_lines, "line")));
    }
    return seeds;
}

}  // namespace amble
