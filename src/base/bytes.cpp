#include "base/bytes.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace amble {
namespace {

constexpr auto size_units = std::to_array<Unit>({
    {"", 1},
    {"B", 1},
    {"K", 1e3},
    {"KB", 1e3},
    {"M", 1e6},
    {"MB", 1e6},
    {"G", 1e9},
    {"GB", 1e9},
    {"T", 1e12},
    {"TB", 1e12},
    {"KiB", 0x1p10},
    {"MiB", 0x1p20},
    {"GiB", 0x1p30},
    {"TiB", 0x1p40},
});

}  // namespace

Result<Bytes> parse_bytes(std::string_view text) {
    std::string_view rest = trim(text);
    const auto count = take_quantity(rest, size_units);
    if (!count || !rest.empty() || *count > 1e18) {
        return bad_input(fmt::format("{} is not a size", in_quotes(text)),
                         "write one like 5MB or 512KiB");
    }
    return Bytes{static_cast<std::uint64_t>(std::llround(*count))};
}

std::string format_bytes(Bytes size) {
    auto amount = static_cast<double>(size.count);
    for (const std::string_view unit : {"B", "KB", "MB", "GB"}) {
        if (amount < 999.5) {
            return fmt::format("{:.3g} {}", amount, unit);
        }
        amount /= 1000;
    }
    return fmt::format("{:.1f} TB", amount);
}

}  // namespace amble
