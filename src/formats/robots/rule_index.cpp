#include "formats/robots/rule_index.hpp"

#include <algorithm>
#include <tuple>

#include "base/saved_text.hpp"
#include "base/utf8.hpp"

namespace amble::robots {

RuleIndex::RuleIndex(std::span<const Line> lines) {
    rules_.reserve(lines.size());
    for (const Line& line : lines) {
        add(line);
        // RFC 9309 allows accepting other encodings. The site's links may use either spelling.
        if (!is_valid_utf8(line.value)) {
            const std::string value = with_windows_1252(line.value);
            Line bridged = line;
            bridged.value = value;
            add(bridged);
        }
    }
    strings_.shrink_to_fit();
    std::ranges::sort(rules_, {}, [this](const Rule& rule) { return head(rule); });
    link_rules();
}

Verdict RuleIndex::check(const Target& target) const {
    const auto past = std::ranges::upper_bound(rules_, target.text(), {},
                                               [this](const Rule& rule) { return head(rule); });
    const Rule* best = nullptr;
    for (auto at = static_cast<std::size_t>(past - rules_.begin()); at != 0;) {
        const Rule& rule = rules_[at - 1];
        if ((best == nullptr || rule.outranks(*best)) && target.matches(view(rule.pattern))) {
            best = &rule;
        }
        at = rule.link;
    }
    return best ? Verdict{best->allows, best->line, view(best->text)} : Verdict{};
}

bool RuleIndex::Rule::outranks(const Rule& other) const {
    return std::tuple(pattern.size, allows, -line) >
           std::tuple(other.pattern.size, other.allows, -other.line);
}

void RuleIndex::add(const Line& line) {
    const std::string pattern = canonical_pattern(line.value);
    rules_.push_back({.text = store(line.text),
                      .pattern = store(pattern),
                      .head_size = static_cast<std::uint32_t>(literal_head(pattern).size()),
                      .line = line.number,
                      .allows = line.field == Field::allow});
}

void RuleIndex::link_rules() {
    for (std::uint32_t at = 0; at < rules_.size(); ++at) {
        // A rule skipped here is on no later rule's chain, so the total time is linear.
        std::uint32_t link = at;
        while (link != 0 && !head(rules_[at]).starts_with(head(rules_[link - 1]))) {
            link = rules_[link - 1].link;
        }
        rules_[at].link = link;
    }
}

RuleIndex::Slice RuleIndex::store(std::string_view text) {
    if (!strings_.ends_with(text)) {
        strings_ += text;
    }
    return {static_cast<std::uint32_t>(strings_.size() - text.size()),
            static_cast<std::uint32_t>(text.size())};
}

}  // namespace amble::robots
