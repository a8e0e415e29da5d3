#include "formats/sitemap/text_reader.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "formats/sitemap/address.hpp"
#include "formats/url/byte_set.hpp"

namespace amble::sitemap {
namespace {

/// A spreadsheet's export ends a row with separators for its empty columns, and quotes a cell that
/// contains one. After an unquoted query they may belong to the URL, so there they are kept.
std::string_view address_in(std::string_view cell) {
    const std::string_view bare = cell.substr(0, cell.find_last_not_of(",;") + 1);
    return unwrapped(bare.contains('?') && !bare.ends_with('"') ? cell : bare);
}

}  // namespace

void TextReader::write(std::string_view text) {
    constexpr static ByteSet line_breaks = ByteSet().with("\r\n");
    while (!text.empty()) {
        const std::string_view part = line_breaks.take_until(text);
        line_ += part.substr(0, longest_value.count + 1 - line_.size());
        if (text.empty()) {
            return;
        }
        const bool completes_crlf = after_carriage_return_ && line_.empty() && text.front() == '\n';
        if (!completes_crlf) {
            end_line();
        }
        after_carriage_return_ = text.front() == '\r';
        text.remove_prefix(1);
    }
}

void TextReader::finish(bool is_complete) {
    if (is_complete) {
        end_line();
    }
    // A list has no end marker. Only this ratio tells it from an error page that mentions a URL.
    if (tally_.entries() <= other_lines_) {
        tally_.mark_incomplete("the file is neither XML nor a list of addresses",
                               "give a sitemap or a feed");
    }
}

void TextReader::end_line() {
    const std::string_view line = trim_invisible(line_);
    const auto [cell, date] = split_once(line, '\t');
    const std::string_view address = address_in(cell);
    const bool is_usable = size_of(line_) <= longest_value && !cell.contains('<');
    if (std::optional<Url> url = is_usable ? Url::parse(address) : std::nullopt) {
        tally_.set_kind(Kind::text);
        tally_.deliver({.url = std::move(*url), .date = std::string(trim(date))});
    } else if (line.find_first_not_of(",;") != std::string_view::npos && !line.starts_with('#')) {
        const bool is_title = tally_.entries() + other_lines_ == 0 && !line.contains("://");
        if (!is_title) {
            tally_.reject_address(line_number_, line);
        }
        // The script that wrote the list may have died there.
        if (line.contains('<') || lowercase(line).contains("error")) {
            tally_.mark_incomplete(
                fmt::format("line {} is markup or an error message", line_number_));
        }
        ++other_lines_;
    }
    line_.clear();
    ++line_number_;
}

}  // namespace amble::sitemap
