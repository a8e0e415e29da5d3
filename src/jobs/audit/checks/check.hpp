#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/id.hpp"

namespace amble::audit {

/// From least to most severe.
enum class Severity : std::uint8_t { notice, warning, error };

std::string_view name_of(Severity severity);
Result<Severity> parse_severity(std::string_view text);

/// An index into `all_checks()`. It may change between versions: store `Check::id` instead.
using CheckId = Id<struct CheckTag, std::uint16_t>;

/// The description of a check, written for the site's owner.
struct Check {
    /// Such as "title-missing".
    std::string_view id;
    /// Such as "Titles and descriptions".
    std::string_view family;
    /// The default.
    Severity severity = Severity::notice;
    std::string_view title;
    /// What exactly triggers it. Its figures are in `all_limits()`.
    std::string_view when;
    std::string_view why;
    std::string_view fix;
};

/// Grouped by family.
std::span<const Check> all_checks();
const Check& check(CheckId id);
std::optional<CheckId> find_check(std::string_view id);
/// The checks that an id names, or a prefix followed by "*". Fails if there are none.
Result<std::vector<CheckId>> find_checks(std::string_view name);

}  // namespace amble::audit
