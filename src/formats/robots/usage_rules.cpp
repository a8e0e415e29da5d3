#include "formats/robots/usage_rules.hpp"

#include <array>

#include "base/text.hpp"

namespace amble::robots {
namespace {

bool has_field_name(const Line& line, std::string_view name) {
    return equals_ignoring_case(trim(split_once(line.text, ':').first), name);
}

}  // namespace

bool UsageRules::is_usage(const Line& line) {
    return has_field_name(line, "content-signal") || has_field_name(line, "content-usage");
}

void UsageRules::add(const Line& line) {
    std::string_view value = trim(split_once(line.text, ':').second);
    std::string_view path = "/";
    if (is_path_pattern(value)) {
        path = value.substr(0, value.find_first_of(" \t"));
        value.remove_prefix(path.size());
    }
    rules_.push_back(
        {canonical_pattern(path), parse_usage(value), has_field_name(line, "content-signal")});
}

UsagePreferences UsageRules::preferences_for(const Target& target) const {
    struct Best {
        std::size_t length = 0;
        UsagePreferences preferences;
    };
    std::array<Best, 2> by_field;
    for (const Rule& rule : rules_) {
        Best& best = by_field.at(rule.is_signal ? 1 : 0);
        if (rule.pattern.size() < best.length || !target.matches(rule.pattern)) {
            continue;
        }
        if (rule.pattern.size() > best.length) {
            best = {rule.pattern.size()};
        }
        best.preferences.add(rule.preferences);
    }
    by_field[0].preferences.add(by_field[1].preferences);
    return by_field[0].preferences;
}

}  // namespace amble::robots
