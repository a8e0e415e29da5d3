#include "jobs/audit/check_options.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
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
Result<Tuning> parse_tuning(std::string_view text, std::vector<Setting> Tuning::* list) {
    const auto [pair, pattern] = split_once(text, '@');
    const auto [name, state] = split_once(pair, '=');
    if (!pair.contains('=')) {
        return bad_input(fmt::format("{} has no \"=\"", in_quotes(text)),
                         list == &Tuning::checks ? "write it like title-long=off"
                                                 : "write it like title-max=70");
    }
    Setting setting{lowercase(trim(name)), std::string(trim(state))};
    if (list == &Tuning::checks) {
        const Result<bool> is_on = parse_switch(setting.value);
        const std::string_view switched = is_on.value_or(false) ? "on" : "off";
        setting.value = lowercase(is_on ? switched : setting.value);
    }
    Tuning tuning{.url_pattern = std::string(pattern)};
    (tuning.*list).push_back(std::move(setting));
    return if_it_compiles({.tunings = {tuning}}, tuning);
}

void add_tunings(const std::vector<Tuning>& given, std::vector<Setting> Tuning::* list,
                 std::vector<Tuning>& tunings) {
    for (const Tuning& tuning : given) {
        if (!tunings.empty() && tunings.back().url_pattern == tuning.url_pattern) {
            (tunings.back().*list).push_back((tuning.*list).front());
        } else {
            tunings.push_back(tuning);
        }
    }
}

}  // namespace

Result<Tuning> parse_check(std::string_view text) {
    return parse_tuning(text, &Tuning::checks);
}

Result<Tuning> parse_threshold(std::string_view text) {
    return parse_tuning(text, &Tuning::thresholds);
}

Result<std::string> parse_extraction(std::string_view text) {
    return if_it_compiles({.extractions = {std::string(text)}}, std::string(text));
}

Settings read_check_settings(const Values& values, const std::string& token) {
    Config config{.token = token};
    add_tunings(values.list(option::check), &Tuning::checks, config.tunings);
    add_tunings(values.list(option::threshold), &Tuning::thresholds, config.tunings);
    config.extractions = values.list(option::extract);
    if (values.find(option::generic_link_text)) {
        config.generic_link_texts = values.list(option::generic_link_text);
    }
    return or_throw(Settings::compile(config));
}

}  // namespace amble::audit
