#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace amble {

/// Reads the whole of `text` as digits.
std::optional<std::uint64_t> parse_unsigned(std::string_view text);
/// Reads the whole of `text` as digits with at most one point: no sign, exponent or "inf".
std::optional<double> parse_decimal(std::string_view text);

struct Unit {
    std::string_view name;
    double factor;
};

/// Takes a number and its unit, in any case, off the front of `text`, and returns their product.
std::optional<double> take_quantity(std::string_view& text, std::span<const Unit> units);

}  // namespace amble
