#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "engine/settings/option.hpp"

// What the user said, still as text. Reading a bad value throws `Failure`, naming its place.
namespace amble {

struct Value {
    std::string text;
    /// Such as "--delay" or "amble.toml:3: delay".
    std::string place;
    bool is_remembered = false;
    /// For a `list_file`. Copies of the value share it, since stdin can be read only once.
    std::shared_ptr<std::optional<std::string>> file_contents{};

    template <class Parser>
    auto parse(Parser parser) const {
        auto parsed = parser(std::string_view(text));
        if (!parsed) {
            throw Failure(parsed.error().at(place));
        }
        return std::move(*parsed);
    }
    /// Reads the file that it names.
    std::string read_file() const;
    /// That file, for a message.
    std::string file_name() const { return text == "-" ? "stdin" : text; }

    [[noreturn]] void refuse(std::string cause, std::string remedy) const;
};

using Table = std::map<const Option*, std::vector<Value>>;

/// The flags, one config file, or what a workspace remembers of either.
struct Layer {
    /// Strongest first.
    enum class Origin { given, workspace, user_file };

    Table general;
    /// By host. A `[page]` table is here by its prefix, such as "example.com/legal/" without any
    /// "www.", or "/legal/" for all sites.
    std::map<std::string, Table> sites;
    Origin origin = Origin::given;

    /// `host` is empty for the whole job.
    Table& table_of(const std::string& host) { return host.empty() ? general : sites[host]; }
};

/// The tables that apply to one site, or to the job, strongest first. The strongest that sets an
/// option decides it wholly: lists are not merged.
class Values {
public:
    explicit Values(std::vector<const Table*> tables) : tables_(std::move(tables)) {}

    const std::vector<Value>& all(const Option& option) const;
    /// Null if it is not set.
    const Value* find(const Option& option) const;
    /// Whether `a` is set in a stronger table than `b`.
    bool outranks(const Option& a, const Option& b) const { return rank(a) < rank(b); }

    /// Whether it is set at all, if only to an empty list.
    bool has(const Option& option) const { return rank(option) < tables_.size(); }

    /// Sets `target` if the option is set.
    template <class T, class Target>
    void read(const TypedOption<T>& option, Target& target) const {
        if (const Value* value = find(option)) {
            target = value->parse(option.parse);
        }
    }

    template <class T>
    T get(const TypedOption<T>& option, std::type_identity_t<T> fallback = {}) const {
        read(option, fallback);
        return fallback;
    }

    template <class T>
    std::vector<T> list(const TypedOption<T>& option) const {
        std::vector<T> parsed;
        for (const Value& value : all(option)) {
            parsed.push_back(value.parse(option.parse));
        }
        return parsed;
    }

private:
    std::size_t rank(const Option& option) const;

    std::vector<const Table*> tables_;
};

/// A setting that `[site."HOST"]` tables can vary.
template <class T>
struct PerSite {
    T general;
    StringMap<T> by_host;

    /// A table also covers its host's www twin, unless that has its own.
    const T& of(std::string_view host) const {
        if (by_host.empty()) {
            return general;
        }
        auto found = by_host.find(host);
        if (found == by_host.end()) {
            found = host.starts_with("www.") ? by_host.find(host.substr(4))
                                             : by_host.find("www." + std::string(host));
        }
        return found == by_host.end() ? general : found->second;
    }
};

class Config {
public:
    /// An option as one table sets it.
    struct Entry {
        const Layer& layer;
        /// Empty for the whole job.
        std::string host;
        const Option& option;
        const std::vector<Value>& values;
    };

    Config() = default;
    /// Layers of one origin are given strongest first.
    explicit Config(std::vector<Layer> layers);

    const std::vector<Layer>& layers() const { return layers_; }
    /// Those that no stronger table overrides, strongest first.
    std::vector<Entry> in_force() const;
    /// Throws `Failure` if a value in force is not of its option's type.
    void check() const;

    Values general() const;
    Values for_site(const std::string& host) const;
    /// Only what that host's own tables say.
    Values only_site(const std::string& host) const;
    /// The hosts that have a table.
    std::vector<std::string> hosts() const;
    /// The prefixes that have a table, as `Layer::sites` spells them.
    std::vector<std::string> page_prefixes() const;
    /// For the pages of `host` whose path and query start with `path`. Within a layer the longest
    /// prefix is the strongest, and the site's table comes after them all.
    Values for_pages(const std::string& host, std::string_view path) const;

    /// Calls `read(Values)` for the job, and for each site that has a table.
    template <class Reader>
    auto per_site(Reader read) const {
        PerSite<decltype(read(general()))> settings{read(general())};
        for (const std::string& host : hosts()) {
            settings.by_host.emplace(host, read(for_site(host)));
        }
        return settings;
    }

    /// The record of a run: what is in force, a line each, without secrets or start URLs.
    /// `described_flags` reads it back.
    std::string describe(Option::Trait only = {}) const;

private:
    std::vector<Layer> layers_;
};

/// `text` for this option, with a secret's `env:NAME` looked up, and without a password that the
/// option has no use for.
Value make_value(const Option& option, std::string text, std::string place);

}  // namespace amble
