#include "engine/settings/config.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "base/text.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/parsers.hpp"

namespace amble {
namespace {

void describe_table(const Table& table, const Values& in_force, std::string_view prefix,
                    std::set<std::string>& lines) {
    for (const auto& [option, given] : table) {
        if (option->is(Option::secret) || option == &option::start) {
            continue;
        }
        for (const Value& value : in_force.all(*option)) {
            lines.insert(fmt::format("{}{}={}\n", prefix, option->name, printable(value.text)));
        }
    }
}

}  // namespace

void Value::refuse(std::string cause, std::string remedy) const {
    throw Failure(bad_input(std::move(cause), std::move(remedy)).error().at(place));
}

std::size_t Values::rank(const Option& option) const {
    const auto found =
        std::ranges::find_if(tables_, [&](const Table* table) { return table->contains(&option); });
    return static_cast<std::size_t>(found - tables_.begin());
}

const std::vector<Value>& Values::all(const Option& option) const {
    static const std::vector<Value> unset;
    const std::size_t at = rank(option);
    return at < tables_.size() ? tables_[at]->at(&option) : unset;
}

const Value* Values::find(const Option& option) const {
    const std::vector<Value>& values = all(option);
    return values.empty() ? nullptr : &values.back();
}

bool Values::is_on(const Option& option) const {
    const Value* value = find(option);
    return value && value->parse(parse_switch);
}

bool Values::says_none(const Option& option) const {
    const Value* value = find(option);
    return value && equals_ignoring_case(trim(value->text), "none");
}

Values Config::general() const {
    return for_site({});
}

Values Config::for_site(const std::string& host) const {
    std::vector<const Table*> tables;
    for (const Layer& layer : layers_) {
        if (const auto site = layer.sites.find(host); site != layer.sites.end()) {
            tables.push_back(&site->second);
        }
        tables.push_back(&layer.general);
    }
    return Values(std::move(tables));
}

Values Config::only_site(const std::string& host) const {
    std::vector<const Table*> tables;
    for (const Layer& layer : layers_) {
        if (const auto site = layer.sites.find(host); site != layer.sites.end()) {
            tables.push_back(&site->second);
        }
    }
    return Values(std::move(tables));
}

std::vector<std::string> Config::hosts() const {
    std::set<std::string> hosts;
    for (const Layer& layer : layers_) {
        for (const auto& [host, table] : layer.sites) {
            hosts.insert(host);
        }
    }
    return {hosts.begin(), hosts.end()};
}

std::string Config::describe() const {
    std::set<std::string> lines;
    for (const Layer& layer : layers_) {
        describe_table(layer.general, general(), "", lines);
        for (const auto& [host, table] : layer.sites) {
            describe_table(table, for_site(host), fmt::format("[{}] ", host), lines);
        }
    }
    std::string text;
    for (const std::string& line : lines) {
        text += line;
    }
    return text;
}

Value make_value(const Option& option, std::string text, std::string place) {
    Value value{std::move(text), std::move(place)};
    // "Authorization: env:TOKEN" keeps a header's name in the file and its value out of it.
    const std::string_view secret = &option == &option::header && !value.text.starts_with("env:")
                                        ? trim(split_once(value.text, ':').second)
                                        : value.text;
    if (!option.is(Option::secret) || !secret.starts_with("env:")) {
        return value;
    }
    const std::string variable(secret.substr(4));
    const char* found = secure_getenv(variable.c_str());
    if (!found) {
        value.refuse(fmt::format("the environment variable {} is not set", in_quotes(variable)),
                     "export it before running amble");
    }
    value.text = value.text.substr(0, value.text.rfind("env:" + variable)) + found;
    return value;
}

}  // namespace amble
