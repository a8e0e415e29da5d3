#include "jobs/audit/check_options.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "engine/settings/parsers.hpp"

namespace amble::audit {
namespace {

constexpr unsigned pairs = Option::repeatable | Option::pairs;

constexpr Option check_option{"check", "ID=STATE[@RE]",
                              "Make a check off, on, notice, warning or error; repeatable", pairs};
constexpr Option threshold{"threshold", "NAME=N[@RE]",
                           "Change a limit, such as title-max=70; repeatable", pairs};
constexpr Option extract{"extract", "NAME=CSS",
                         "Keep what matches CSS, CSS@attribute or re:RE; repeatable", pairs};
constexpr Option generic_link_text{"generic-link-text", "TEXT",
                                   "Your own phrases for link-text-generic; repeatable",
                                   Option::repeatable};

/// Compiling a value by itself lets the error name its place.
void check_alone(const Value& value, const Config& config) {
    value.parse([&](std::string_view /*text*/) { return Settings::compile(config); });
}

/// Reads NAME=VALUE[@RE] into one list of a tuning.
Tuning tuning_in(const Value& value, std::vector<Setting> Tuning::* list) {
    const auto [pair, pattern] = split_once(value.text, '@');
    const auto [name, state] = split_once(pair, '=');
    if (!pair.contains('=')) {
        value.refuse(fmt::format("{} has no \"=\"", in_quotes(value.text)),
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
    check_alone(value, {.tunings = {tuning}});
    return tuning;
}

void add_tunings(const std::vector<Value>& values, std::vector<Setting> Tuning::* list,
                 std::vector<Tuning>& tunings) {
    for (const Value& value : values) {
        Tuning tuning = tuning_in(value, list);
        if (!tunings.empty() && tunings.back().url_pattern == tuning.url_pattern) {
            (tunings.back().*list).push_back((tuning.*list).front());
        } else {
            tunings.push_back(std::move(tuning));
        }
    }
}

}  // namespace

std::vector<const Option*> check_options() {
    return {&check_option, &threshold, &extract, &generic_link_text};
}

Settings read_check_settings(const Values& values, const std::string& token) {
    Config config{.token = token};
    add_tunings(values.all(check_option), &Tuning::checks, config.tunings);
    add_tunings(values.all(threshold), &Tuning::thresholds, config.tunings);
    for (const Value& value : values.all(extract)) {
        check_alone(value, {.extractions = {value.text}});
        config.extractions.push_back(value.text);
    }
    if (values.find(generic_link_text)) {
        config.generic_link_texts = values.list(generic_link_text, parse_line);
    }
    return or_throw(Settings::compile(config));
}

}  // namespace amble::audit
