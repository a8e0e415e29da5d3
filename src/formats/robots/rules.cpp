#include "formats/robots/rules.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "formats/robots/lines.hpp"
#include "formats/robots/pattern.hpp"
#include "formats/robots/rule_index.hpp"
#include "formats/robots/usage_preferences.hpp"

namespace amble::robots {
namespace {

/// The Content-Signal and Content-Usage lines of a robots.txt, each for an optional path pattern.
class UsageRules {
public:
    void add(const Line& line);
    bool empty() const { return rules_.empty(); }

    /// For each of the two fields, the lines with the longest matching pattern apply.
    UsagePreferences preferences_for(const Target& target) const;

private:
    struct Rule {
        std::string pattern;
        UsagePreferences preferences;
        bool is_signal = false;
    };

    std::vector<Rule> rules_;
};

void UsageRules::add(const Line& line) {
    std::string_view value = trim(split_once(line.text, ':').second);
    std::string_view path = "/";
    if (is_path_pattern(value)) {
        path = value.substr(0, value.find_first_of(" \t"));
        value.remove_prefix(path.size());
    }
    rules_.push_back(
        {canonical_pattern(path), parse_usage(value), line.is_named("content-signal")});
}

UsagePreferences UsageRules::preferences_for(const Target& target) const {
    struct Best {
        std::size_t length = 0;
        UsagePreferences preferences;
    };
    std::array<Best, 2> by_field;
    for (const Rule& rule : rules_) {
        Best& best = by_field.at(rule.is_signal ? 1 : 0);
        if (rule.pattern.size() < best.length || !target.matches(rule.pattern)) {
            continue;
        }
        if (rule.pattern.size() > best.length) {
            best = {rule.pattern.size()};
        }
        best.preferences.add(rule.preferences);
    }
    by_field[0].preferences.add(by_field[1].preferences);
    return by_field[0].preferences;
}

/// Merges the groups that are addressed to one name (RFC 9309 section 2.2.1).
///
/// Only an Allow or Disallow line ends a group's list of User-agent names (section 2.2.4). But a
/// Crawl-delay is meant for the names just above it, so it has a separate list, which it also ends.
/// The same goes for Content-Signal and Content-Usage lines.
class MergedGroup {
public:
    void read_name(bool is_mine) {
        exists_ = exists_ || is_mine;
        rule_names_.add(is_mine);
        delay_names_.add(is_mine);
        usage_names_.add(is_mine);
    }

    void read_rule(const Line& line) {
        rule_names_.ended = true;
        usage_names_.ended = true;
        delay_names_.ended = true;
        if (rule_names_.has_mine && is_path_pattern(line.value)) {
            rules_.push_back(line);
        }
    }

    void read_delay(const Line& line) {
        delay_names_.ended = true;
        if (delay_names_.has_mine) {
            delay_ = std::max(delay_, parse_crawl_delay(line.value));
        }
    }

    void read_usage(const Line& line) {
        usage_names_.ended = true;
        if (usage_names_.has_mine) {
            usage_.add(line);
        }
    }
    /// Makes usage lines that come before any User-agent line apply to this group.
    void adopt_lines_before_any_group() { usage_names_ = {.has_mine = true, .ended = true}; }

    const UsageRules& usage() const { return usage_; }
    bool exists() const { return exists_; }
    const std::vector<Line>& rules() const { return rules_; }
    std::optional<Duration> delay() const { return delay_; }

private:
    struct NameList {
        bool has_mine = false;
        bool ended = false;

        void add(bool is_mine) {
            has_mine = is_mine || (has_mine && !ended);
            ended = false;
        }
    };

    bool exists_ = false;
    NameList rule_names_;
    NameList delay_names_;
    NameList usage_names_;
    UsageRules usage_;
    std::vector<Line> rules_;
    std::optional<Duration> delay_;
};

bool names_token(std::string_view name, std::string_view token, NameMatch match) {
    return has_leading_token(name, token) &&
           (match == NameMatch::leading_token || name.size() == token.size());
}

bool names_everyone(std::string_view name) {
    return name.starts_with('*') && (name.size() == 1 || is_space(name[1]));
}

}  // namespace

struct Rules::Contents {
    RuleIndex index;
    std::optional<Duration> crawl_delay;
    std::vector<std::string> sitemaps;
    UsageRules usage;
};

Rules Rules::parse(std::string_view file, std::string_view token, NameMatch match) {
    MergedGroup ours;
    MergedGroup wildcard;
    wildcard.adopt_lines_before_any_group();
    std::vector<std::string> sitemaps;
    LineReader reader(file);
    while (const std::optional<Line> line = reader.next()) {
        if (line->field == Field::user_agent) {
            ours.read_name(names_token(line->value, token, match));
            wildcard.read_name(names_everyone(line->value));
        } else if (line->field == Field::allow || line->field == Field::disallow) {
            ours.read_rule(*line);
            wildcard.read_rule(*line);
        } else if (line->field == Field::crawl_delay) {
            ours.read_delay(*line);
            wildcard.read_delay(*line);
        } else if (line->field == Field::sitemap && !line->value.empty()) {
            sitemaps.emplace_back(line->value);
        } else if (line->is_named("content-signal") || line->is_named("content-usage")) {
            ours.read_usage(*line);
            wildcard.read_usage(*line);
        }
    }
    const MergedGroup& group = ours.exists() ? ours : wildcard;
    // If our own group has no usage lines (it may only set a delay), those for "*" still apply.
    const UsageRules& usage = ours.usage().empty() ? wildcard.usage() : ours.usage();
    Rules rules;
    if (!group.rules().empty() || group.delay() || !sitemaps.empty() || !usage.empty()) {
        rules.contents_ = std::make_shared<const Contents>(
            Contents{RuleIndex(group.rules()), group.delay(), std::move(sitemaps), usage});
    }
    return rules;
}

Verdict Rules::check(const Url& url) const {
    if (!contents_) {
        return {};
    }
    const Target target(url);
    return target.text() == "/robots.txt" ? Verdict{} : contents_->index.check(target);
}

UsagePreferences Rules::preferences_for(const Url& url) const {
    const bool says_nothing = !contents_ || contents_->usage.empty();
    return says_nothing ? UsagePreferences{} : contents_->usage.preferences_for(Target(url));
}

std::optional<Duration> Rules::crawl_delay() const {
    return contents_ ? contents_->crawl_delay : std::nullopt;
}

const std::vector<std::string>& Rules::sitemaps() const {
    static const std::vector<std::string> none;
    return contents_ ? contents_->sitemaps : none;
}

}  // namespace amble::robots
