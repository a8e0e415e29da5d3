#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/settings/parsers.hpp"

namespace amble {

/// How the web app's form offers an option. Whoever has the app's link can set it, so offer none
/// that runs a program or opens up the network. For a file, the form takes its contents.
struct FormField {
    struct Choice {
        std::string_view value;
        std::string_view label;
    };

    /// The `place` of a field that stands under "More options", in its option's group.
    static constexpr int more = 100;

    /// Fields are sorted by it. 0 if the option is not offered.
    int place = 0;
    std::string_view label;
    std::string_view example;
    /// If it is empty, a field under "More options" shows the option's help.
    std::string_view hint;
    std::span<const Choice> choices;
};

/// A setting that is both the flag `--NAME` and the config key `NAME`. Declare one as a
/// `TypedOption` or a `Switch`.
struct Option {
    enum Trait : unsigned {
        // What its values are.
        repeatable = 1U << 0U,
        /// NAME=VALUE, which a config file may write as a table. A table within that one, named
        /// RE, gives NAME=VALUE@RE.
        pairs = 1U << 1U | repeatable,
        /// In a config file, it is relative to that file.
        path = 1U << 2U,
        /// A file that counts by its contents. The workspace keeps a copy.
        list_file = 1U << 3U | path,
        /// A URL whose user and password are sent to its host. Any other option loses them.
        login_url = 1U << 4U,
        /// It may be given as `env:NAME`, and is never stored or printed. A later run that lacks
        /// it gets a warning.
        secret = 1U << 5U,
        /// A later run that lacks it is refused.
        essential_secret = 1U << 6U | secret,
        /// A secret that is sent to sites.
        credential = 1U << 7U | secret,

        // Its scope. With none of these it belongs to the job: the workspace remembers it, and
        // all workers of a cluster must agree on it.
        /// A `[site."HOST"]` table may set it.
        per_site = 1U << 8U,
        /// So may a `[page."URL-PREFIX"]` table.
        per_page = 1U << 20U | per_site,
        /// The workspace does not remember it.
        per_run = 1U << 9U,
        /// The workers of a cluster may differ in it.
        per_worker = 1U << 10U,
        per_process = per_run | per_worker,
        /// It says nothing about the job, so no later run mentions it.
        per_command = 1U << 11U | per_process,
        /// It is remembered only where it is slower than the profile.
        pace = 1U << 12U,
        /// It says how far the job goes, so a cluster takes a new value while no worker runs.
        limit = 1U << 13U,
        /// Archives note it for `amble fsck --repair`. They get passed on, so it must tell
        /// nothing of the user's files or network.
        archived = 1U << 14U,
    };

    std::string_view name;
    /// Such as "D" or "FILE". Empty for a switch.
    std::string_view value_name;
    std::string_view help;
    unsigned traits = 0;
    FormField field;
    /// Checks a value, and spells it so that "1s" and "1000ms" come out alike.
    Result<std::string> (*normalize)(const Option&, std::string_view) = nullptr;

    bool is(Trait trait) const { return (traits & trait) == trait; }
    bool is_switch() const { return value_name.empty(); }
    bool is_remembered() const { return !is(per_run) && !is(secret); }

    /// A value as it may be stored or printed: without a URL's user and password.
    std::string redact(std::string_view text) const;
};

// A cluster stores these forms, so they must not change.
std::string normal_form(Duration duration);
std::string normal_form(Bytes size);

template <class T>
struct TypedOption : Option {
    constexpr TypedOption(std::string_view flag, std::string_view placeholder,
                          Result<T> (*parser)(std::string_view), std::string_view words,
                          unsigned trait_bits = 0, FormField form_field = {})
        : Option{flag, placeholder, words, trait_bits, form_field, normalized}, parse(parser) {}

    Result<T> (*parse)(std::string_view);

private:
    static Result<std::string> normalized(const Option& option, std::string_view text) {
        const Result<T> value = static_cast<const TypedOption&>(option).parse(text);
        if (!value) {
            return std::unexpected(value.error());
        }
        if constexpr (requires { normal_form(*value); }) {
            return normal_form(*value);
        } else if constexpr (requires { normal_form(**value); }) {
            return *value ? normal_form(**value) : std::string(text);
        } else {
            return std::string(text);
        }
    }
};

struct Switch : TypedOption<bool> {
    constexpr Switch(std::string_view flag, std::string_view words, unsigned trait_bits = 0,
                     FormField form_field = {})
        : TypedOption(flag, "", parse_switch, words, trait_bits, form_field) {}
};

/// Options that `--help` shows under one heading.
struct OptionGroup {
    std::string_view heading;
    std::vector<const Option*> options;
    /// Where this job's form departs from the field of an option that it shares with others.
    std::vector<std::pair<const Option*, FormField>> own_fields{};
};

using OptionGroups = std::vector<OptionGroup>;

std::vector<const Option*> options_in(const OptionGroups& groups);
std::vector<std::string_view> option_names(const OptionGroups& groups);
/// Null if there is none of that name.
const Option* find_option(const OptionGroups& groups, std::string_view name);

/// Any text, with the "USER:PASSWORD@" taken out of each URL in it. If it `may_be_pattern`, what
/// reads as a regular expression stays.
std::string without_logins(std::string_view text, bool may_be_pattern = false);

}  // namespace amble
