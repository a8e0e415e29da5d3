#include "jobs/audit/check_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "jobs/audit/checks/extractor.hpp"
#include "jobs/audit/options.hpp"

namespace amble::audit {
namespace {

/// Compiling a value by itself lets an error name its flag or line.
template <class T>
Result<T> if_it_compiles(const Config& alone, T value) {
    if (const auto compiled = Settings::compile(alone); !compiled) {
        return std::unexpected(compiled.error());
    }
    return value;
}

/// Reads NAME=VALUE[@RE] into one list of a tuning.
Result<Override> parse_tuning(std::string_view text, std::vector<Setting> Override::* list) {
    const auto [pair, pattern] = split_once(text, '@');
    const auto [name, state] = split_once(pair, '=');
    if (!pair.contains('=')) {
        return bad_input(fmt::format("{} has no \"=\"", in_quotes(text)),
                         list == &Override::checks ? "write it like title-long=off"
                                                   : "write it like title-max=70");
    }
    Setting setting{lowercase(trim(name)), std::string(trim(state))};
    if (list == &Override::checks) {
        const Result<bool> is_on = parse_switch(setting.value);
        const std::string_view switched = is_on.value_or(false) ? "on" : "off";
        setting.value = lowercase(is_on ? switched : setting.value);
    }
    Override tuning{.url_pattern = std::string(pattern)};
    (tuning.*list).push_back(std::move(setting));
    return if_it_compiles({.overrides = {tuning}}, tuning);
}

void add_tunings(const std::vector<Override>& given, std::vector<Setting> Override::* list,
                 std::vector<Override>& overrides) {
    for (const Override& tuning : given) {
        if (!overrides.empty() && overrides.back().url_pattern == tuning.url_pattern) {
            (overrides.back().*list).push_back((tuning.*list).front());
        } else {
            overrides.push_back(tuning);
        }
    }
}

/// A value is first compiled by itself, when the user's own checks are not yet known.
void refuse_unknown_custom_checks(const Config& config, const Settings& settings) {
    for (const Override& tuning : config.overrides) {
        for (const Setting& each : tuning.checks) {
            const auto is_named = [&](const CustomCheck& custom) {
                return equals_ignoring_case(custom.id(), each.name);
            };
            if (each.name.starts_with("custom-") && each.name != "custom-name" &&
                !each.name.ends_with('*') &&
                std::ranges::none_of(settings.custom_checks(), is_named)) {
                throw Failure(bad_input(fmt::format("there is no check {}", in_quotes(each.name)),
                                        "make it with --require or --forbid"));
            }
        }
    }
}

}  // namespace

Result<Override> parse_check(std::string_view text) {
    return parse_tuning(text, &Override::checks);
}

Result<Override> parse_threshold(std::string_view text) {
    return parse_tuning(text, &Override::thresholds);
}

Result<std::string> parse_extraction(std::string_view text) {
    return if_it_compiles({.extractions = {std::string(text)}}, std::string(text));
}

Result<std::string> parse_custom_check(std::string_view text) {
    return if_it_compiles({.required = {std::string(text)}}, std::string(text));
}

Settings read_check_settings(const Values& values, const std::string& token) {
    Config config{.token = token};
    add_tunings(values.list(option::check), &Override::checks, config.overrides);
    add_tunings(values.list(option::threshold), &Override::thresholds, config.overrides);
    config.extractions = values.list(option::extract);
    config.required = values.list(option::require);
    config.forbidden = values.list(option::forbid);
    if (values.find(option::generic_link_text)) {
        config.generic_link_texts = values.list(option::generic_link_text);
    }
    Settings settings = or_throw(Settings::compile(config));
    refuse_unknown_custom_checks(config, settings);
    return settings;
}

}  // namespace amble::audit
