#include "verify/robots_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "verify/robots_records.hpp"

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

/// One spelling for paths that mean the same (section 2.2.2). In a query, once `in_query` is set
/// by a "?", the escapes of ":", "/" and "@" mean nothing else either.
void respell(std::string& spelled, std::string_view text, bool opens_query, bool& in_query) {
    while (!text.empty()) {
        const int byte = escaped_byte(text);
        const char c = byte < 0 ? text.front() : static_cast<char>(byte);
        text.remove_prefix(byte < 0 ? 1 : 3);
        const std::string_view escaped_alike = in_query ? ":/@" : "";
        const std::string_view also_plain = byte < 0 ? "/?=&:@%!()+,;" : escaped_alike;
        if (is_unreserved(c) || also_plain.contains(c)) {
            spelled += c;
            in_query = in_query || (opens_query && c == '?');
        } else {
            spelled += fmt::format("%{:02X}", static_cast<unsigned char>(c));
        }
    }
}

std::string respelled(std::string_view target, bool opens_query) {
    std::string spelled;
    bool in_query = false;
    respell(spelled, target, opens_query, in_query);
    return spelled;
}

Rule rule_from(const RobotsRecord& record) {
    std::string_view pattern = record.value;
    Rule rule{.allows = record.key == RobotsKey::allow,
              .line = record.line,
              .text = std::string(record.text),
              .pieces = {""},
              .is_anchored = pattern.ends_with('$')};
    pattern.remove_suffix(rule.is_anchored ? 1 : 0);
    for (auto star = pattern.find('*'); star != std::string_view::npos; star = pattern.find('*')) {
        respell(rule.pieces.back(), pattern.substr(0, star), true, rule.has_query);
        rule.pieces.emplace_back();
        pattern.remove_prefix(star + 1);
    }
    respell(rule.pieces.back(), pattern, true, rule.has_query);
    rule.length = rule.pieces.size() - (rule.is_anchored ? 0 : 1);
    for (const std::string& piece : rule.pieces) {
        rule.length += piece.size();
    }
    return rule;
}

bool matches(const Rule& rule, std::string_view target) {
    if (!target.starts_with(rule.pieces.front())) {
        return false;
    }
    std::size_t at = rule.pieces.front().size();
    for (std::size_t i = 1; i < rule.pieces.size(); ++i) {
        const std::string& piece = rule.pieces[i];
        const bool must_end = rule.is_anchored && i + 1 == rule.pieces.size();
        const std::size_t found = must_end ? target.rfind(piece) : target.find(piece, at);
        if (found == std::string_view::npos || found < at) {
            return false;
        }
        at = found + piece.size();
    }
    return !rule.is_anchored || at == target.size();
}

/// The longer wins, then Allow, then the earlier line.
bool beats(const Rule& rule, const Rule* other) {
    return other == nullptr || std::tie(rule.length, rule.allows, other->line) >
                                   std::tie(other->length, other->allows, rule.line);
}

}  // namespace

RobotsFile::RobotsFile(std::string_view file, std::string_view token, bool whole_name) {
    const std::string text = readable_part(file);
    for (const RobotsRecord& record : records_for(text, token, whole_name)) {
        if (record.key == RobotsKey::crawl_delay) {
            crawl_delay_ = std::max(crawl_delay_, delay_in(record.value));
        } else if (record.value.starts_with('/') || record.value.starts_with('*')) {
            add(rule_from(record));
        }
    }
}

void RobotsFile::add(Rule rule) {
    const std::string key(split_once(rule.pieces.front(), '?').first);
    key_lengths_.insert(key.size());
    rules_[key].push_back(std::move(rule));
}

const Rule* RobotsFile::rule_for(std::string_view target) const {
    if (rules_.empty()) {
        return nullptr;
    }
    const std::string plain = respelled(target, false);
    if (plain == "/robots.txt") {
        return nullptr;
    }
    const std::string with_query = plain.contains('?') ? respelled(target, true) : "";
    const Rule* best = nullptr;
    for (const std::size_t length : key_lengths_) {
        if (length > plain.size()) {
            break;
        }
        const auto candidates = rules_.find(std::string_view(plain).substr(0, length));
        if (candidates == rules_.end()) {
            continue;
        }
        for (const Rule& rule : candidates->second) {
            if (beats(rule, best) && matches(rule, rule.has_query ? with_query : plain)) {
                best = &rule;
            }
        }
    }
    return best;
}

}  // namespace amble::verify
