#include "results/verify/robots_records.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/decompress.hpp"
#include "base/hash.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble::verify {
namespace {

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

}  // namespace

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

}  // namespace amble::verify
