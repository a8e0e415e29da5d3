#include "engine/warc/notes.hpp"

#include <fmt/format.h>

#include <charconv>

#include "formats/url/percent.hpp"

namespace amble::warc {
namespace {

constexpr ByteSet escaped_in_notes = encode_set::c0_control.with(" %");

}  // namespace

void Notes::add(std::string_view name, std::string_view value) {
    line_.append(line_.empty() ? "" : " ").append(name).push_back('=');
    append_percent_encoded(line_, value, escaped_in_notes);
}

void Notes::add(std::string_view name, std::int64_t number) {
    const fmt::format_int digits(number);
    add(name, {digits.data(), digits.size()});
}

void Notes::add_nonzero(std::string_view name, std::int64_t number) {
    if (number != 0) {
        add(name, number);
    }
}

std::vector<std::string> Notes::all(std::string_view name) const {
    std::vector<std::string> values;
    for (std::string_view rest = line_; !rest.empty();) {
        const auto [pair, after] = split_once(rest, ' ');
        if (const auto [key, value] = split_once(pair, '='); key == name) {
            values.push_back(percent_decode(value));
        }
        rest = after;
    }
    return values;
}

std::string Notes::text(std::string_view name) const {
    std::vector<std::string> values = all(name);
    return values.empty() ? "" : std::move(values.back());
}

std::optional<std::int64_t> Notes::number(std::string_view name) const {
    const std::string digits = text(name);
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return error == std::errc() && *end == '\0' ? std::optional(value) : std::nullopt;
}

}  // namespace amble::warc
