#include "engine/settings/parsers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/quantity.hpp"

namespace amble {
namespace {

/// "1,000" is a thousand, but "1,5" may be a decimal.
bool is_grouped_in_threes(std::string_view digits) {
    for (std::size_t at = 0; at < digits.size(); ++at) {
        const bool is_mark = digits[at] == ',' || digits[at] == '_';
        if (is_mark != (at > 0 && (digits.size() - at) % 4 == 0)) {
            return false;
        }
    }
    return true;
}

template <class T>
Result<T> above_zero(Result<T> parsed, std::string_view text) {
    if (parsed && *parsed == T{}) {
        return bad_input(fmt::format("{} is too little", in_quotes(text)),
                         "it must be more than 0");
    }
    return parsed;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
        }
    }
    return row.back();
}

}  // namespace

Result<bool> parse_switch(std::string_view text) {
    return parse_choice<bool>(text,
                              {{"true", true}, {"false", false}, {"yes", true}, {"no", false}});
}

Result<std::uint64_t> parse_count(std::string_view text) {
    std::string digits(trim(text));
    if (is_grouped_in_threes(digits)) {
        std::erase_if(digits, [](char c) { return c == ',' || c == '_'; });
    }
    if (const auto count = parse_unsigned(digits)) {
        return *count;
    }
    return bad_input(fmt::format("{} is not a count", in_quotes(text)),
                     "write a whole number, like 100");
}

Result<int> parse_small_count(std::string_view text) {
    const auto count = parse_count(text);
    if (!count) {
        return std::unexpected(count.error());
    }
    if (*count > 1'000'000) {
        return bad_input(fmt::format("{} is too many", in_quotes(text)), "the most is 1,000,000");
    }
    return static_cast<int>(*count);
}

Result<int> parse_positive_count(std::string_view text) {
    return above_zero(parse_small_count(text), text);
}

Result<Duration> parse_positive_duration(std::string_view text) {
    return above_zero(parse_duration(text), text);
}

Result<Bytes> parse_positive_bytes(std::string_view text) {
    return above_zero(parse_bytes(text), text);
}

Result<std::string> parse_line(std::string_view text) {
    if (std::ranges::any_of(text, is_control)) {
        return bad_input("it holds a line break or control character", "remove it");
    }
    return std::string(trim(text));
}

Result<std::string> parse_text(std::string_view text) {
    return std::string(text);
}

Result<std::string> parse_path(std::string_view text) {
    if (text.empty()) {
        return bad_input("it is empty", "name a file or a folder");
    }
    return std::string(text);
}

std::unexpected<Error> not_a_choice(std::string_view text,
                                    const std::vector<std::string_view>& names) {
    return bad_input(fmt::format("{} is not known here", in_quotes(text)),
                     fmt::format("choose from: {}", fmt::join(names, ", ")));
}

std::string_view likely_meant(std::string_view word, const std::vector<std::string_view>& names) {
    std::string_view best;
    std::size_t least = 3;
    for (const std::string_view name : names) {
        if (const std::size_t distance = edit_distance(word.substr(0, 40), name);
            distance < least) {
            best = name;
            least = distance;
        }
    }
    return best;
}

}  // namespace amble
