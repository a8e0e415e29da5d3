#pragma once

#include <string_view>
#include <vector>

namespace amble {

/// A setting that is both the flag `--NAME` and the config key `NAME`.
struct Option {
    enum Trait : unsigned {
        repeatable = 1,
        /// A `[site."HOST"]` table may set it.
        per_site = 2,
        /// It may be given as `env:NAME`, and is never stored or printed.
        secret = 4,
        /// In a config file, it is relative to that file.
        path = 8,
        /// Its values are NAME=VALUE, which a config file may write as a table. A table within that
        /// one, named RE, gives NAME=VALUE@RE.
        pairs = 16,
    };

    std::string_view name;
    /// Such as "D" or "FILE". Empty for a switch.
    std::string_view value_name;
    std::string_view help;
    unsigned traits = 0;

    bool is(Trait trait) const { return (traits & trait) != 0; }
    bool is_switch() const { return value_name.empty(); }
};

/// Options that `--help` shows under one heading.
struct OptionGroup {
    std::string_view heading;
    std::vector<const Option*> options;
};

using OptionGroups = std::vector<OptionGroup>;

std::vector<std::string_view> option_names(const OptionGroups& groups);
/// Null if there is none of that name.
const Option* find_option(const OptionGroups& groups, std::string_view name);

}  // namespace amble
