#pragma once

#include <map>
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

    template <class Parser>
    auto parse(Parser parser) const {
        auto parsed = parser(std::string_view(text));
        if (!parsed) {
            throw Failure(parsed.error().at(place));
        }
        return std::move(*parsed);
    }
    [[noreturn]] void refuse(std::string cause, std::string remedy) const;
};

using Table = std::map<const Option*, std::vector<Value>>;

/// The flags, or one file.
struct Layer {
    Table general;
    /// By host.
    std::map<std::string, Table> sites;
};

/// The tables that apply to one site, or to the job, strongest first. The strongest that sets an
/// option decides it wholly: lists are not merged.
class Values {
public:
    explicit Values(std::vector<const Table*> tables) : tables_(std::move(tables)) {}

    const std::vector<Value>& all(const Option& option) const;
    /// Null if it is not set.
    const Value* find(const Option& option) const;
    bool is_on(const Option& option) const;
    /// Whether `a` is set in a stronger table than `b`.
    bool outranks(const Option& a, const Option& b) const { return rank(a) < rank(b); }

    /// Sets `target` if the option is set.
    template <class T, class Parser>
    void read(const Option& option, T& target, Parser parser) const {
        if (const Value* value = find(option)) {
            target = value->parse(parser);
        }
    }

    /// The same for a limit, which "none" lifts.
    template <class T, class Parser>
    void read_limit(const Option& option, std::optional<T>& target, Parser parser) const {
        if (says_none(option)) {
            target = std::nullopt;
        } else {
            read(option, target, parser);
        }
    }

    template <class Parser>
    auto list(const Option& option, Parser parser) const {
        std::vector<decltype(Value().parse(parser))> parsed;
        for (const Value& value : all(option)) {
            parsed.push_back(value.parse(parser));
        }
        return parsed;
    }

private:
    std::size_t rank(const Option& option) const;
    bool says_none(const Option& option) const;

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
    /// Strongest first: the flags, `--config`, the user's own file.
    explicit Config(std::vector<Layer> layers) : layers_(std::move(layers)) {}

    Values general() const;
    Values for_site(const std::string& host) const;
    /// Only what that host's own tables say.
    Values only_site(const std::string& host) const;
    /// The hosts that have a table.
    std::vector<std::string> hosts() const;

    /// Calls `read(Values)` for the job, and for each site that has a table.
    template <class Reader>
    auto per_site(Reader read) const {
        PerSite<decltype(read(general()))> settings{read(general())};
        for (const std::string& host : hosts()) {
            settings.by_host.emplace(host, read(for_site(host)));
        }
        return settings;
    }

    /// What is in force, a line each, without secrets or start URLs, which may hold some.
    std::string describe() const;

private:
    std::vector<Layer> layers_;
};

/// `text` for this option, with a secret's `env:NAME` looked up.
Value make_value(const Option& option, std::string text, std::string place);

}  // namespace amble
