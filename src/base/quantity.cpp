#include "base/quantity.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"

namespace amble {
namespace {

bool is_decimal_part(char c) {
    return is_digit(c) || c == '.';
}

std::string_view take_while(std::string_view& text, bool (*wanted)(char)) {
    const std::string_view taken(text.begin(), std::ranges::find_if_not(text, wanted));
    text = trim(text.substr(taken.size()));
    return taken;
}

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
    Number number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc{} || end != text.end()) {
        return std::nullopt;
    }
    return number;
}

}  // namespace

std::optional<std::uint64_t> parse_unsigned(std::string_view text) {
    return parse_whole_text<std::uint64_t>(text);
}

std::optional<double> parse_decimal(std::string_view text) {
    if (!std::ranges::all_of(text, is_decimal_part)) {
        return std::nullopt;
    }
    return parse_whole_text<double>(text);
}

std::optional<double> take_quantity(std::string_view& text, std::span<const Unit> units) {
    const auto number = parse_decimal(take_while(text, is_decimal_part));
    const std::string_view name = take_while(text, is_alpha);
    const auto unit = std::ranges::find_if(
        units, [name](const Unit& known) { return equals_ignoring_case(known.name, name); });
    if (!number || unit == units.end()) {
        return std::nullopt;
    }
    return *number * unit->factor;
}

}  // namespace amble
