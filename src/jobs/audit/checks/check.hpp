#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/id.hpp"

namespace amble::audit {

/// From least to most severe.
enum class Severity : std::uint8_t { notice, warning, error };

std::string_view name_of(Severity severity);
Result<Severity> parse_severity(std::string_view text);

/// An index into a `Catalogue`. It may change between versions: store `Check::id` instead.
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
    /// The URL of the documentation that the rule comes from, or empty.
    std::string_view source;
    /// It gives a URL one finding at most, so the cause only groups and is no part of the identity.
    bool is_one_per_url = false;
};

/// The built-in checks, grouped by family. Two of them, "a11y-RULE" and "custom-NAME", only stand
/// for checks that an audit makes as it runs: see `Catalogue`.
std::span<const Check> all_checks();
const Check& check(CheckId id);
std::optional<CheckId> find_check(std::string_view id);
/// The built-in check that stands for `id`, if that is the id of one that an audit may make.
std::optional<CheckId> maker_of(std::string_view id);
/// The checks that an id names, or a prefix followed by "*". Fails if there are none. The id of a
/// check that is made at run time gives its maker.
Result<std::vector<CheckId>> find_checks(std::string_view name);

/// The checks of one audit: the built-in ones, and after them those that it made. Copies are cheap,
/// and each keeps its texts alive.
class Catalogue {
public:
    Catalogue();

    std::span<const Check> all() const { return checks_; }
    const Check& operator[](CheckId id) const { return checks_.at(id.value); }
    std::optional<CheckId> find(std::string_view id) const;
    /// Copies the texts of `made`.
    CheckId add(Check made);

private:
    std::vector<Check> checks_;
    std::vector<std::shared_ptr<const std::string>> texts_;
};

}  // namespace amble::audit
