#include "cluster/schema/terms.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/bytes.hpp"
#include "base/file.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "cluster/schema/options.hpp"
#include "jobs/job_type.hpp"

namespace amble::cluster {
namespace {

/// Without the "[HOST] " of a site's own table.
std::string_view flag_in(std::string_view key) {
    return key.substr(key.rfind(' ') + 1);
}

const Option* option_of(std::string_view key) {
    static const OptionGroups known = [] {
        OptionGroups groups = options_of_all_jobs();
        groups.push_back(worker_options());
        return groups;
    }();
    return find_option(known, flag_in(key));
}

std::string term_for(const Option& option, std::string_view text) {
    if (std::error_code none;
        option.is(Option::list_file) && std::filesystem::is_regular_file(text, none)) {
        const std::string list = or_throw(read_file(text, Bytes::unlimited()));
        return fmt::format("a list with the checksum {:016x}", hash64(list));
    }
    const std::string redacted = option.redact(text);
    return option.normalize(option, redacted).value_or(redacted);
}

using TermValues = std::map<std::string_view, std::vector<std::string>>;

TermValues values_in(std::string_view terms) {
    TermValues values;
    for (const std::string_view line : split(terms, "\n")) {
        const auto [key, value] = split_once(line, '=');
        // Version 0.1 stored a URL's password.
        const Option* option = option_of(key);
        values[key].push_back(option ? option->redact(value) : std::string(value));
    }
    for (auto& [key, list] : values) {
        std::ranges::sort(list);
    }
    return values;
}

std::string words_for(const std::vector<std::string>& values) {
    return values.empty() ? "not given" : fmt::format("{}", fmt::join(values, " and "));
}

}  // namespace

std::string terms_in(std::string_view settings) {
    std::set<std::string> lines;
    for (const std::string_view line : split(settings, "\n")) {
        const auto [key, value] = split_once(line, '=');
        if (const Option* option = option_of(key); option && !option->is(Option::per_worker)) {
            lines.insert(fmt::format("{}={}\n", key, term_for(*option, value)));
        }
    }
    return fmt::format("{}", fmt::join(lines, ""));
}

std::vector<Disagreement> disagreements(std::string_view stored, std::string_view own) {
    TermValues there = values_in(stored);
    TermValues here = values_in(own);
    for (const auto& [key, values] : here) {
        there.try_emplace(key);
    }
    std::vector<Disagreement> found;
    for (const auto& [key, values] : there) {
        if (here[key] == values) {
            continue;
        }
        const std::string_view flag = flag_in(key);
        // A new worker that is merely not told of a block list must not lift it.
        const Option* option = option_of(key);
        const bool is_limit =
            option && option->is(Option::limit) && !(option->is_remembered() && here[key].empty());
        found.push_back(
            {fmt::format("{}--{} is {} there, and {} here", key.substr(0, key.size() - flag.size()),
                         flag, printable(words_for(values)), words_for(here[key])),
             is_limit});
    }
    return found;
}

}  // namespace amble::cluster
