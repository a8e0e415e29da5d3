#include "results/verify/robots_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>
#include <tuple>

#include "base/hash.hpp"
#include "base/haystack.hpp"
#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "results/verify/robots_records.hpp"

namespace amble::verify {
namespace {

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
