#include "sitemap/text_reader.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "sitemap/address.hpp"
#include "url/byte_set.hpp"

namespace amble::sitemap {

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
    // A list has no end mark, so this is all that tells it from a notice that gives an address.
    if (tally_.entries() <= other_lines_) {
        tally_.doubt("the file is neither XML nor a list of addresses", "give a sitemap or a feed");
    }
}

void TextReader::end_line() {
    const std::string_view line = trim_invisible(line_);
    const auto [address, date] = split_once(line, '\t');
    const bool is_usable = size_of(line_) <= longest_value && !address.contains('<');
    if (std::optional<Url> url = is_usable ? Url::parse(address) : std::nullopt) {
        tally_.set_kind(Kind::text);
        tally_.deliver({.url = std::move(*url), .date = std::string(trim(date))});
    } else if (!line.empty() && !line.starts_with('#')) {
        const bool is_title = tally_.entries() + other_lines_ == 0 && !line.contains("://");
        if (!is_title) {
            tally_.reject_address(line_number_, line);
        }
        // The script that wrote the list may have died there.
        if (line.contains('<') || lowercase(line).contains("error")) {
            tally_.doubt(fmt::format("line {} is markup or an error message", line_number_));
        }
        ++other_lines_;
    }
    line_.clear();
    ++line_number_;
}

}  // namespace amble::sitemap
