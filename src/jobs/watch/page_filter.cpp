#include "jobs/watch/page_filter.hpp"

#include <array>

#include "jobs/watch/options.hpp"

namespace amble::watch {
namespace {

constexpr auto filter_options =
    std::to_array<const Option*>({&option::include_url, &option::exclude_url, &option::ignore,
                                  &option::only, &option::ignore_text, &option::main_text});

}  // namespace

PageFilter PageFilter::read(const Values& values) {
    PageFilter filter{
        .urls = {values.list(option::include_url), values.list(option::exclude_url)},
        .elements = {values.list(option::ignore), values.list(option::only),
                     values.get(option::main_text)},
        .ignore_text = values.list(option::ignore_text),
    };
    for (const Option* option : filter_options) {
        for (const Value& value : values.all(*option)) {
            filter.rules.push_back({std::string(option->name), value.text});
        }
    }
    return filter;
}

PageFilter PageFilter::from_rules(const std::vector<Rule>& rules, const Table& overrides) {
    Table stored;
    for (const Option* option : filter_options) {
        for (const Rule& rule : rules) {
            if (rule.name == option->name) {
                stored[option].push_back({rule.value, "the workspace's --" + rule.name});
            }
        }
    }
    return read(Values({&overrides, &stored}));
}

}  // namespace amble::watch
