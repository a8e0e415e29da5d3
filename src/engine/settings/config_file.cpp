#include "engine/settings/config_file.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "base/saved_text.hpp"
#include "engine/gate/user_folders.hpp"
#include "engine/settings/common_options.hpp"
#include "formats/url/domain.hpp"
#include "formats/url/url.hpp"

namespace amble {
namespace {

/// A path as a config file names it. No shell has expanded its "~".
Path beside(const Path& config_file, std::string_view path) {
    if (const Path home = home_folder(); !home.empty() && path.starts_with("~/")) {
        return home / path.substr(2);
    }
    return config_file.parent_path() / path;
}

std::optional<Url> url_in_key(std::string_view key) {
    return Url::parse(key.contains("://") ? std::string(key) : fmt::format("http://{}", key));
}

class ConfigReader {
public:
    ConfigReader(Path path, const OptionGroups& options, const OptionGroups& other_jobs)
        : path_(std::move(path)), options_(options), other_jobs_(other_jobs) {}

    Layer read() {
        const auto text = toml_text_of(or_throw(read_file(path_, megabytes(16))));
        if (!text) {
            throw Failure(bad_input(fmt::format("{} {}", path_.string(), text.error().cause),
                                    "give a TOML file, saved as plain text in UTF-8"));
        }
        toml::table document;
        try {
            document = toml::parse(*text);
        } catch (const toml::parse_error& error) {
            if (const auto typed = check_typing(*text, error.source().begin.line); !typed) {
                refuse(error.source(), typed.error().cause, typed.error().remedy);
            }
            refuse(error.source(), printable(error.description()),
                   R"(write TOML, with text in quotes, like: delay = "5s")");
        }
        for (const auto& [key, node] : document) {
            if (equals_ignoring_case(key.str(), "site") && node.is_table()) {
                read_sites(*node.as_table());
            } else if (equals_ignoring_case(key.str(), "page") && node.is_table()) {
                read_pages(*node.as_table());
            } else {
                read_key(key, node, layer_.general);
            }
        }
        return layer_;
    }

private:
    [[noreturn]] void refuse(const toml::source_region& where, std::string cause,
                             std::string remedy) const {
        const std::string place = fmt::format("{}:{}", path_.string(), where.begin.line);
        throw Failure(bad_input(std::move(cause), std::move(remedy)).error().at(place));
    }

    void read_sites(const toml::table& sites) {
        for (const auto& [name, node] : sites) {
            // People paste a URL or add a port; the table is for its host.
            const auto url = url_in_key(name.str());
            const auto host = url ? std::string(url->host()) : parse_host(name.str());
            if (!host || !node.is_table()) {
                refuse(name.source(),
                       fmt::format("{} is not a site's table", in_quotes(name.str())),
                       R"(write it like [site."example.com"])");
            }
            if (host->contains('*')) {
                refuse(name.source(), "a site's table is for one host, without wildcards",
                       "give each host a table");
            }
            if (url && url->target() != "/") {
                refuse(
                    name.source(), "a site's table is for a whole host, and this has a path",
                    fmt::format("for some of its pages, write [page.{}]", in_quotes(name.str())));
            }
            Table& table = layer_.sites[*host];
            for (const auto& [key, value] : *node.as_table()) {
                if (value.is_table()) {
                    refuse(key.source(), "a site's table holds another table",
                           R"(put the host in quotes, like [site."example.com"])");
                }
                read_key(key, value, table);
            }
        }
    }

    void read_pages(const toml::table& pages) {
        for (const auto& [name, node] : pages) {
            const std::string_view key = name.str();
            const bool is_for_all_sites = key.starts_with('/');
            const auto url = url_in_key(fmt::format("{}{}", is_for_all_sites ? "any" : "", key));
            if (!url || !node.is_table() || key.contains('*') ||
                std::ranges::any_of(*node.as_table(),
                                    [](const auto& entry) { return entry.second.is_table(); })) {
                refuse(name.source(), fmt::format("{} is not a table for pages", in_quotes(key)),
                       R"(give the start of their address, like [page."example.com/legal/"])");
            }
            const std::string_view host = is_for_all_sites ? "" : url->host();
            Table& table = layer_.sites[fmt::format(
                "{}{}", host.substr(host.starts_with("www.") ? 4 : 0), normal_href(url->target()))];
            for (const auto& [setting, value] : *node.as_table()) {
                read_key(setting, value, table, true);
            }
        }
    }

    void read_key(const toml::key& key, const toml::node& node, Table& table,
                  bool is_for_pages = false) const {
        std::string name = lowercase(key.str());
        std::ranges::replace(name, '_', '-');
        const Option* option = find_option(options_, name);
        if (!option) {
            if (!find_option(other_jobs_, name)) {
                refuse(key.source(), fmt::format("{} is not a setting", in_quotes(key.str())),
                       remedy_for_unknown(name, node));
            }
            return;
        }
        if (is_for_pages && !option->is(Option::per_page)) {
            refuse(key.source(), fmt::format("{} cannot be set for some pages", name),
                   option->is(Option::per_site) ? "move it to the site's [site] table"
                                                : "move it above the first table");
        }
        if (&table != &layer_.general && !option->is(Option::per_site)) {
            refuse(key.source(), fmt::format("{} holds for the whole job, not one site", name),
                   "move it above the first [site] table");
        }
        if (option == &option::config) {
            refuse(key.source(), "one config file cannot name another",
                   "copy its keys into this one");
        }
        if (table.contains(option)) {
            refuse(key.source(), fmt::format("{} is set twice", name), "remove one");
        }
        std::vector<Value>& values = table[option];
        if (node.is_array() && option->is(Option::repeatable)) {
            for (const toml::node& item : *node.as_array()) {
                values.push_back(value_of(*option, item));
            }
        } else if (node.is_table() && option->is(Option::pairs)) {
            read_pairs(*option, *node.as_table(), values);
        } else {
            values.push_back(value_of(*option, node));
        }
    }

    void read_pairs(const Option& option, const toml::table& pairs,
                    std::vector<Value>& values) const {
        std::multimap<toml::source_position, Value> in_order;
        const auto add = [&](const toml::key& key, const toml::node& node, std::string_view end) {
            Value value = value_of(option, node);
            value.text = fmt::format("{}={}{}", key.str(), value.text, end);
            in_order.emplace(key.source().begin, std::move(value));
        };
        for (const auto& [key, node] : pairs) {
            if (!node.is_table()) {
                add(key, node, "");
                continue;
            }
            for (const auto& [inner_key, inner_node] : *node.as_table()) {
                add(inner_key, inner_node, fmt::format("@{}", key.str()));
            }
        }
        for (auto& [position, value] : in_order) {
            values.push_back(std::move(value));
        }
    }

    std::string remedy_for_unknown(std::string_view name, const toml::node& node) const {
        const std::string_view meant = likely_meant(name, option_names(options_));
        if (meant.empty() && (node.is_table() || node.is_array_of_tables())) {
            return R"(keys stand at the top of the file, or in a table like [site."example.com"])";
        }
        return meant.empty() ? "the keys are the flags that --help lists, without their dashes"
                             : fmt::format("did you mean {}?", meant);
    }

    Value value_of(const Option& option, const toml::node& node) const {
        std::string text;
        if (node.is_string()) {
            text = node.as_string()->get();
        } else if (node.is_integer()) {
            text = std::to_string(node.as_integer()->get());
        } else if (node.is_floating_point()) {
            text = fmt::format("{}", node.as_floating_point()->get());
        } else if (node.is_boolean()) {
            text = node.as_boolean()->get() ? "true" : "false";
        } else {
            refuse(node.source(), fmt::format("{} cannot take this kind of value", option.name),
                   "give it one value, in quotes");
        }
        const bool names_a_variable = option.is(Option::secret) && text.starts_with("env:");
        if (option.is(Option::path) && text != "-" && !names_a_variable) {
            text = beside(path_, text);
        }
        return make_value(
            option, std::move(text),
            fmt::format("{}:{}: {}", path_.string(), node.source().begin.line, option.name));
    }

    Path path_;
    const OptionGroups& options_;
    const OptionGroups& other_jobs_;
    Layer layer_;
};

}  // namespace

Layer read_config_file(const Path& path, const OptionGroups& options,
                       const OptionGroups& other_jobs) {
    return ConfigReader(path, options, other_jobs).read();
}

std::optional<Path> user_config_file() {
    try {
        const Path file = user_config_folder() / "config.toml";
        std::error_code unreadable;
        return exists(file, unreadable) ? std::optional(file) : std::nullopt;
    } catch (const Failure&) {
        return std::nullopt;  // A user with no home has no such file.
    }
}

}  // namespace amble
