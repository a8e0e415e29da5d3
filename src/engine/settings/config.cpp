#include "engine/settings/config.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "base/file.hpp"
#include "base/text.hpp"
#include "engine/settings/common_options.hpp"

namespace amble {

std::string Value::read_file() const {
    const auto read = [this] { return parse([](auto path) { return amble::read_file(path); }); };
    if (file_contents && !*file_contents) {
        *file_contents = read();
    }
    return file_contents ? file_contents->value() : read();
}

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

Config::Config(std::vector<Layer> layers) : layers_(std::move(layers)) {
    std::ranges::stable_sort(layers_, {}, &Layer::origin);
}

std::vector<Config::Entry> Config::in_force() const {
    std::vector<Entry> entries;
    const auto add = [&](const Layer& layer, const std::string& host, const Table& table) {
        const Values strongest = for_site(host);
        for (const auto& [option, values] : table) {
            if (&strongest.all(*option) == &values) {
                entries.push_back({layer, host, *option, values});
            }
        }
    };
    for (const Layer& layer : layers_) {
        add(layer, "", layer.general);
        for (const auto& [host, table] : layer.sites) {
            add(layer, host, table);
        }
    }
    return entries;
}

void Config::check() const {
    for (const Entry& entry : in_force()) {
        const Option& option = entry.option;
        for (const Value& value : entry.values) {
            const bool counts = option.is(Option::repeatable) || &value == &entry.values.back();
            if (counts) {
                value.parse([&](std::string_view text) { return option.normalize(option, text); });
            }
        }
    }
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
            if (!host.contains('/')) {
                hosts.insert(host);
            }
        }
    }
    return {hosts.begin(), hosts.end()};
}

std::vector<std::string> Config::page_prefixes() const {
    std::set<std::string> prefixes;
    for (const Layer& layer : layers_) {
        for (const auto& [name, table] : layer.sites) {
            if (name.contains('/')) {
                prefixes.insert(name);
            }
        }
    }
    return {prefixes.begin(), prefixes.end()};
}

Values Config::for_pages(const std::string& host, std::string_view path) const {
    const std::string bare = host.substr(host.starts_with("www.") ? 4 : 0);
    std::vector<std::string> names;
    for (; !path.empty(); path.remove_suffix(1)) {
        names.push_back(bare + std::string(path));
        names.emplace_back(path);
    }
    names.push_back(host);
    std::vector<const Table*> tables;
    for (const Layer& layer : layers_) {
        for (const std::string& name : names) {
            if (const auto found = layer.sites.find(name); found != layer.sites.end()) {
                tables.push_back(&found->second);
            }
        }
        tables.push_back(&layer.general);
    }
    return Values(std::move(tables));
}

std::string Config::describe(Option::Trait only) const {
    std::set<std::string> lines;
    const auto add = [&](const std::string& host, const Table& table) {
        const std::string prefix = host.empty() ? "" : fmt::format("[{}] ", host);
        const Values strongest = for_site(host);
        for (const auto& [option, overridden] : table) {
            if (!option->is(only) || option->is(Option::secret) || option == &option::start) {
                continue;
            }
            for (const Value& value : strongest.all(*option)) {
                lines.insert(fmt::format("{}{}={}\n", prefix, option->name,
                                         printable(option->redact(value.text))));
            }
        }
    };
    for (const Layer& layer : layers_) {
        add("", layer.general);
        for (const auto& [host, table] : layer.sites) {
            add(host, table);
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
    if (option.is(Option::list_file)) {
        value.file_contents = std::make_shared<std::optional<std::string>>();
    }
    if (!option.is(Option::secret)) {
        value.text = option.is(Option::login_url) ? value.text : option.redact(value.text);
        return value;
    }
    // "Authorization: env:TOKEN" keeps a header's name in the file and its value out of it.
    const std::string_view secret = &option == &option::header && !value.text.starts_with("env:")
                                        ? trim(split_once(value.text, ':').second)
                                        : value.text;
    if (!secret.starts_with("env:")) {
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
