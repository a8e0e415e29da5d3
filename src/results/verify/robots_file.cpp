#include "results/verify/robots_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/decompress.hpp"
#include "base/hash.hpp"
#include "base/haystack.hpp"
#include "base/quantity.hpp"
#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "base/utf8.hpp"

namespace amble::verify {
namespace {

enum class RobotsKey { user_agent, allow, disallow, crawl_delay };

struct RobotsRecord {
    RobotsKey key{};
    std::string_view value;
    int line = 0;
    std::string_view text;
};

constexpr std::size_t readable_bytes = 500 * std::size_t{1024};
constexpr double longest_delay_seconds = 30.0 * 24 * 3600;

std::optional<RobotsKey> key_named(std::string_view name) {
    static const StringMap<RobotsKey> keys = [] {
        StringMap<RobotsKey> all;
        const auto add = [&all](RobotsKey key, std::string_view spellings) {
            for (const std::string_view spelling : split(spellings, ",")) {
                all.emplace(spelling, key);
            }
        };
        add(RobotsKey::user_agent, "user-agent, useragent, user agent, user_agent, user-agents");
        add(RobotsKey::allow, "allow, alow, allowed");
        add(RobotsKey::disallow,
            "disallow, dissallow, dissalow, disalow, diasllow, disallaw, disallowed, dis-allow");
        add(RobotsKey::crawl_delay, "crawl-delay, crawldelay, crawl delay, crawl_delay");
        return all;
    }();
    const auto found = keys.find(lowercase(trim(name)));
    return found == keys.end() ? std::nullopt : std::optional(found->second);
}

/// Replaces no-break spaces. The length stays the same, so offsets are valid in both strings.
std::string with_plain_spaces(std::string_view line) {
    std::string plain(line);
    for (auto at = plain.find("\xc2\xa0"); at != std::string::npos;
         at = plain.find("\xc2\xa0", at)) {
        plain.replace(at, 2, "  ");
    }
    return plain;
}

std::optional<RobotsRecord> record_in(std::string_view line, int number) {
    constexpr std::string_view spaces = " \t\f";
    const std::string_view text = trim(line.substr(0, line.find('#')));
    const std::string plain = with_plain_spaces(text);
    // Where the colon was forgotten, the last word is the value.
    for (const std::size_t end : {plain.find(':'), plain.find_last_of(spaces)}) {
        const auto key = end == std::string::npos
                             ? std::nullopt
                             : key_named(std::string_view(plain).substr(0, end));
        if (key) {
            const std::size_t value =
                std::min(plain.find_first_not_of(spaces, end + 1), text.size());
            return RobotsRecord{*key, text.substr(value), number, text};
        }
    }
    return std::nullopt;
}

bool is_our_name(std::string_view name, std::string_view token, bool whole_name) {
    const auto* word_end =
        std::ranges::find_if(name, [](char c) { return !is_alnum(c) && c != '-' && c != '_'; });
    return equals_ignoring_case(whole_name ? name : std::string_view(name.begin(), word_end),
                                token);
}

/// Collects the records that apply to one User-agent name.
struct AgentRecords {
    bool is_named = false;
    bool gets_rules = false;
    bool gets_delay = false;
    std::vector<RobotsRecord> records;

    /// A Crawl-delay ends the list of names for later delays, but only a rule ends it for rules.
    void take_name(bool is_mine, bool follows_rule, bool follows_name) {
        is_named = is_named || is_mine;
        gets_rules = is_mine || (gets_rules && !follows_rule);
        gets_delay = is_mine || (gets_delay && follows_name);
    }

    void take(const RobotsRecord& record) {
        if (record.key == RobotsKey::crawl_delay ? gets_delay : gets_rules) {
            records.push_back(record);
        }
    }
};

/// The whole lines of the first 500 KiB, without a byte order mark.
std::string readable_part(std::string_view file) {
    const std::string unzipped =
        is_gzip(file) ? decompress(Codec::gzip, file, Bytes{readable_bytes + 1}).data : "";
    file = is_gzip(file) ? unzipped : file;
    std::string text = decode_text_file(file.substr(0, readable_bytes + 1));
    if (file.size() > readable_bytes) {
        text.erase(text.find_last_of("\r\n") + 1);
    }
    for (const char mark : utf8_bom) {
        if (!text.starts_with(mark)) {
            break;
        }
        text.erase(0, 1);
    }
    return text;
}

/// The rules and delays of the groups that name `token`, or else of those for "*".
std::vector<RobotsRecord> records_for(std::string_view text, std::string_view token,
                                      bool whole_name) {
    AgentRecords us;
    AgentRecords anyone;
    bool follows_rule = false;
    bool follows_name = false;
    for (int number = 1; !text.empty(); ++number) {
        const auto record = record_in(take_line(text), number);
        if (!record) {
            continue;
        }
        const bool is_name = record->key == RobotsKey::user_agent;
        if (is_name) {
            const std::string_view name = record->value;
            us.take_name(is_our_name(name, token, whole_name), follows_rule, follows_name);
            anyone.take_name(name.substr(0, name.find_first_of(" \t\f")) == "*", follows_rule,
                             follows_name);
        } else {
            us.take(*record);
            anyone.take(*record);
        }
        follows_name = is_name;
        follows_rule = record->key == RobotsKey::crawl_delay ? follows_rule : !is_name;
    }
    return us.is_named ? us.records : anyone.records;
}

/// Parses a Crawl-delay. 0 if it is invalid.
Duration delay_in(std::string_view value) {
    constexpr auto seconds_names =
        std::to_array<std::string_view>({"", "s", "sec", "secs", "second", "seconds"});
    const std::size_t digits = std::min(value.find_first_not_of("0123456789.,"), value.size());
    std::string number(value.substr(0, digits));
    std::ranges::replace(number, ',', '.');
    value.remove_suffix(value.ends_with(';') ? 1 : 0);
    const std::string unit = lowercase(trim(value.substr(digits)));
    if (unit != "ms" && std::ranges::count(seconds_names, unit) == 0) {
        return 0s;
    }
    const bool is_too_large = number.size() > 300 && std::ranges::all_of(value, is_digit);
    const double amount = parse_decimal(number).value_or(is_too_large ? longest_delay_seconds : 0);
    const double seconds = std::min(amount * (unit == "ms" ? 0.001 : 1), longest_delay_seconds);
    // Rounded down, so that a rounding error never causes a breach.
    return Duration(static_cast<std::int64_t>(std::floor((seconds * 1e6) + 0.001)));
}

using Rule = RobotsFile::Rule;

/// The byte that an escape at the start of `text` stands for, or -1.
int escaped_byte(std::string_view text) {
    const bool is_escape =
        text.size() >= 3 && text[0] == '%' && hex_value(text[1]) >= 0 && hex_value(text[2]) >= 0;
    return is_escape ? (hex_value(text[1]) * 16) + hex_value(text[2]) : -1;
}

bool is_unreserved(char c) {
    return is_alnum(c) || c == '-' || c == '.' || c == '_' || c == '~';
}

/// Whether the canonical spelling has this byte unescaped. That depends on how it was written.
bool stays_plain(char c, bool was_escaped, bool in_query) {
    if (is_unreserved(c)) {
        return true;
    }
    const std::string_view plain_if_escaped = in_query ? ":/@" : "";
    return (was_escaped ? plain_if_escaped : "/?=&:@%!()+,;").contains(c);
}

/// The canonical spelling of a path (section 2.2.2). With `opens_query`, the escapes of ":", "/"
/// and "@" after a "?" are decoded too.
std::string respelled(std::string_view text, bool opens_query, bool is_pattern = false) {
    std::string spelled;
    spelled.reserve(text.size());
    for (bool in_query = false; !text.empty();) {
        const int byte = escaped_byte(text);
        const char c = byte < 0 ? text.front() : static_cast<char>(byte);
        text.remove_prefix(byte < 0 ? 1 : 3);
        const bool is_special = is_pattern && byte < 0 && (c == '*' || (c == '$' && text.empty()));
        if (is_special || stays_plain(c, byte >= 0, in_query)) {
            spelled += c;
            in_query = in_query || (opens_query && c == '?');
        } else {
            spelled += fmt::format("%{:02X}", static_cast<unsigned char>(c));
        }
    }
    return spelled;
}

bool matches(std::string_view pattern, const Haystack& haystack) {
    const std::string_view target = haystack.text();
    const bool is_anchored = pattern.ends_with('$');
    pattern.remove_suffix(is_anchored ? 1 : 0);
    std::size_t at = 0;
    for (bool is_first = true, is_last = false; !is_last; is_first = false) {
        const auto [piece, rest] = split_once(pattern, '*');
        is_last = piece.size() == pattern.size();
        pattern = rest;
        if (is_anchored && is_last && !is_first) {
            return target.substr(at).ends_with(piece);
        }
        if (is_first && !target.starts_with(piece)) {
            return false;
        }
        const std::size_t found = haystack.find(piece, at);
        if (found == std::string_view::npos) {
            return false;
        }
        at = found + piece.size();
    }
    return !is_anchored || at == target.size();
}

/// A collision only adds a rule to try.
std::uint32_t key_for(std::string_view start) {
    return static_cast<std::uint32_t>(hash64(start));
}

/// The longer wins, then Allow, then the earlier line.
bool beats(const Rule& rule, const Rule* other) {
    return other == nullptr || std::tuple(rule.pattern.size(), rule.allows, other->line) >
                                   std::tuple(other->pattern.size(), other->allows, rule.line);
}

}  // namespace

RobotsFile::RobotsFile(std::string_view file, std::string_view token, bool whole_name) {
    const std::string text = readable_part(file);
    std::vector<std::pair<RobotsRecord, std::size_t>> pattern_sizes;
    for (const RobotsRecord& record : records_for(text, token, whole_name)) {
        if (record.key == RobotsKey::crawl_delay) {
            crawl_delay_ = std::max(crawl_delay_, delay_in(record.value));
        } else if (record.value.starts_with('/') || record.value.starts_with('*')) {
            // A path that is not UTF-8 matches both as raw bytes and as Windows-1252 text.
            for (const std::string& value :
                 std::set{std::string(record.value), with_windows_1252(record.value)}) {
                const std::string pattern = respelled(value, true, true);
                strings_.append(pattern).append(record.text);
                pattern_sizes.emplace_back(record, pattern.size());
            }
        }
    }
    strings_.shrink_to_fit();
    rules_.reserve(pattern_sizes.size());
    std::string_view rest = strings_;
    for (const auto& [record, size] : pattern_sizes) {
        const std::string_view pattern = rest.substr(0, size);
        const std::string_view start = pattern.substr(0, pattern.find_first_of("*$?"));
        rules_.push_back({rest.substr(size, record.text.size()), pattern, key_for(start),
                          record.line, record.key == RobotsKey::allow, pattern.contains('?')});
        rest.remove_prefix(size + record.text.size());
        if (std::ranges::count(key_lengths_, start.size()) == 0) {
            key_lengths_.push_back(start.size());
        }
    }
    std::ranges::sort(rules_, {}, &Rule::key);
    std::ranges::transform(rules_, std::back_inserter(keys_), &Rule::key);
    std::ranges::sort(key_lengths_);
}

const Rule* RobotsFile::rule_for(std::string_view target) const {
    if (rules_.empty()) {
        return nullptr;
    }
    const Haystack spelled(respelled(target, false));
    const std::string_view plain = spelled.text();
    if (plain == "/robots.txt") {
        return nullptr;
    }
    const Haystack decoded(plain.contains('%') ? respelled(target, true) : "");
    const Haystack& with_query = decoded.text().empty() ? spelled : decoded;
    const Rule* best = nullptr;
    for (const std::size_t length : key_lengths_) {
        if (length > plain.size()) {
            break;
        }
        const auto found = std::ranges::equal_range(keys_, key_for(plain.substr(0, length)));
        for (const Rule& rule :
             std::span(rules_.begin() + (found.begin() - keys_.begin()), found.size())) {
            if (beats(rule, best) && matches(rule.pattern, rule.has_query ? with_query : spelled)) {
                best = &rule;
            }
        }
    }
    return best;
}

}  // namespace amble::verify
