#include "cluster/schema/terms.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/bytes.hpp"
#include "base/file.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

namespace amble::cluster {
namespace {

constexpr auto own_to_a_worker = std::to_array<std::string_view>({"attended",
                                                                  "at",
                                                                  "ca-file",
                                                                  "config",
                                                                  "daemon",
                                                                  "dir",
                                                                  "dns-server",
                                                                  "every",
                                                                  "exec",
                                                                  "fail-on",
                                                                  "heartbeat",
                                                                  "json",
                                                                  "keep",
                                                                  "lease",
                                                                  "mail-from",
                                                                  "mail-to",
                                                                  "max-bandwidth",
                                                                  "max-disk",
                                                                  "max-time",
                                                                  "metrics",
                                                                  "new-settings",
                                                                  "quiet",
                                                                  "refresh",
                                                                  "resolve",
                                                                  "retry-failed",
                                                                  "seeds",
                                                                  "sign-key",
                                                                  "smtp",
                                                                  "smtp-allow-plain",
                                                                  "smtp-user",
                                                                  "warc-size",
                                                                  "webhook-format"});
constexpr auto limit_names = std::to_array<std::string_view>(
    {"blocklist", "max-depth", "max-pages", "max-pages-per-site", "start", "urls"});
constexpr auto duration_names =
    std::to_array<std::string_view>({"delay", "max-wait", "mean-delay", "recheck", "timeout"});
constexpr auto size_names = std::to_array<std::string_view>({"max-body", "site-bytes"});
constexpr auto list_names = std::to_array<std::string_view>({"blocklist", "urls"});

bool is_among(std::span<const std::string_view> names, std::string_view name) {
    return std::ranges::find(names, name) != names.end();
}

/// Without the "[HOST] " of a site's own table.
std::string_view flag_in(std::string_view key) {
    return key.substr(key.rfind(' ') + 1);
}

std::string normal_form(std::string_view flag, std::string_view text) {
    if (const auto duration = parse_duration(text); duration && is_among(duration_names, flag)) {
        return fmt::format("{}s", to_seconds(*duration));
    }
    if (const auto size = parse_bytes(text); size && is_among(size_names, flag)) {
        return fmt::format("{}B", size->count);
    }
    if (std::error_code none;
        is_among(list_names, flag) && std::filesystem::is_regular_file(text, none)) {
        const std::string list = or_throw(read_file(text, Bytes::unlimited()));
        return fmt::format("a list with the checksum {:016x}", hash64(list));
    }
    return std::string(text);
}

using TermValues = std::map<std::string_view, std::vector<std::string_view>>;

TermValues values_in(std::string_view terms) {
    TermValues values;
    for (const std::string_view line : split(terms, "\n")) {
        const auto [key, value] = split_once(line, '=');
        values[key].push_back(value);
    }
    return values;
}

std::string words_for(const std::vector<std::string_view>& values) {
    return values.empty() ? "not given" : fmt::format("{}", fmt::join(values, " and "));
}

}  // namespace

std::string terms_in(std::string_view settings) {
    std::set<std::string> lines;
    for (const std::string_view line : split(settings, "\n")) {
        const auto [key, value] = split_once(line, '=');
        if (!is_among(own_to_a_worker, flag_in(key))) {
            lines.insert(fmt::format("{}={}\n", key, normal_form(flag_in(key), value)));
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
        found.push_back(
            {fmt::format("{}--{} is {} there, and {} here", key.substr(0, key.size() - flag.size()),
                         flag, printable(words_for(values)), words_for(here[key])),
             is_among(limit_names, flag)});
    }
    return found;
}

}  // namespace amble::cluster
