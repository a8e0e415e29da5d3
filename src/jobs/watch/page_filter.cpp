#include "jobs/watch/page_filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "jobs/watch/options.hpp"

namespace amble::watch {
namespace {

constexpr auto filter_options =
    std::to_array<const Option*>({&option::include_url, &option::exclude_url, &option::ignore,
                                  &option::only, &option::ignore_text, &option::main_text});

/// A rule of this name says that a section exists, even if it has no other.
constexpr std::string_view section_mark = "page";

Table table_of(const std::vector<PageFilter::Rule>& rules, std::string_view prefix) {
    Table table;
    for (const Option* option : filter_options) {
        const std::string name =
            fmt::format("{}{}{}", prefix, prefix.empty() ? "" : " ", option->name);
        for (const PageFilter::Rule& rule : rules) {
            if (rule.name == name) {
                table[option].push_back(
                    {rule.value, fmt::format("the workspace's --{}", option->name)});
            }
        }
    }
    return table;
}

const PageFilter::Section* section_of(const PageFilter& filter, const Url& page) {
    const std::string target = filter.sections.empty() ? "" : normal_href(page.target());
    const auto found = std::ranges::find_if(
        filter.sections, [&](const auto& section) { return target.starts_with(section.prefix); });
    return found == filter.sections.end() ? nullptr : &*found;
}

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
    const Table stored = table_of(rules, "");
    PageFilter filter = read(Values({&overrides, &stored}));
    for (const Rule& rule : rules) {
        if (rule.name == section_mark) {
            const Table own = table_of(rules, rule.value);
            filter.add_section(rule.value, Values({&overrides, &own}));
        }
    }
    return filter;
}

void PageFilter::add_section(std::string prefix, const Values& values) {
    PageFilter filter = read(values);
    rules.push_back({std::string(section_mark), prefix});
    for (const Rule& rule : filter.rules) {
        rules.push_back({fmt::format("{} {}", prefix, rule.name), rule.value});
    }
    sections.insert(sections.begin(), {std::move(prefix), std::move(filter)});
}

const PageFilter& PageFilter::of(const Url& page) const {
    const Section* section = section_of(*this, page);
    return section ? section->filter : *this;
}

std::vector<PageFilter::Rule> PageFilter::rules_for(const Url& page) const {
    const Section* section = section_of(*this, page);
    const std::string_view own = section ? std::string_view(section->prefix) : "";
    std::vector<Rule> needed;
    std::ranges::copy_if(rules, std::back_inserter(needed), [&](const Rule& rule) {
        return rule.name == section_mark
                   ? rule.value == own
                   : !rule.name.contains(' ') || split_once(rule.name, ' ').first == own;
    });
    return needed;
}

}  // namespace amble::watch
