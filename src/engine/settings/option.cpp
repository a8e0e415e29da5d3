#include "engine/settings/option.hpp"

namespace amble {

std::vector<std::string_view> option_names(const OptionGroups& groups) {
    std::vector<std::string_view> names;
    for (const OptionGroup& group : groups) {
        for (const Option* option : group.options) {
            names.push_back(option->name);
        }
    }
    return names;
}

const Option* find_option(const OptionGroups& groups, std::string_view name) {
    for (const OptionGroup& group : groups) {
        for (const Option* option : group.options) {
            if (option->name == name) {
                return option;
            }
        }
    }
    return nullptr;
}

}  // namespace amble
