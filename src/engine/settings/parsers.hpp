#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

// The types of options: each is a function that reads a value.
namespace amble {

Result<bool> parse_switch(std::string_view text);
/// A whole number from 0 up, which may be grouped as in "10,000" or "10_000".
Result<std::uint64_t> parse_count(std::string_view text);
/// From 0 to 1,000,000.
Result<int> parse_small_count(std::string_view text);
/// From 1 to 1,000,000.
Result<int> parse_positive_count(std::string_view text);
Result<Duration> parse_positive_duration(std::string_view text);
Result<Bytes> parse_positive_bytes(std::string_view text);
/// Any text without control characters, trimmed.
Result<std::string> parse_line(std::string_view text);

/// Any text at all.
Result<std::string> parse_text(std::string_view text);
/// The name of a file or a folder, which is not opened.
Result<std::string> parse_path(std::string_view text);

/// What `Parse` reads, or nothing for "none".
template <auto Parse, class T = typename decltype(Parse({}))::value_type>
Result<std::optional<T>> or_none(std::string_view text) {
    if (equals_ignoring_case(trim(text), "none")) {
        return std::nullopt;
    }
    Result<T> value = Parse(text);
    if (!value) {
        return std::unexpected(value.error());
    }
    return std::optional<T>(std::move(*value));
}

std::unexpected<Error> not_a_choice(std::string_view text,
                                    const std::vector<std::string_view>& names);

/// One of these names, in any case.
template <class T>
Result<T> parse_choice(std::string_view text,
                       std::initializer_list<std::pair<std::string_view, T>> choices) {
    std::vector<std::string_view> names;
    for (const auto& [name, value] : choices) {
        if (equals_ignoring_case(trim(text), name)) {
            return value;
        }
        names.push_back(name);
    }
    return not_a_choice(text, names);
}

/// The one of `names` that `word` is most likely a slip for, or empty.
std::string_view likely_meant(std::string_view word, const std::vector<std::string_view>& names);

}  // namespace amble
