// The input is a path, then a line break and a robots.txt.

#include <algorithm>

#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "formats/robots/problems.hpp"
#include "formats/robots/rule_index.hpp"
#include "targets/target.hpp"

namespace amble::fuzz {
namespace {

/// RFC 9309 section 2.2.3 by dynamic programming, for a pattern and a text in canonical form.
bool plainly_matches(std::string_view pattern, std::string_view text) {
    const bool is_anchored = pattern.ends_with('$');
    pattern.remove_suffix(is_anchored ? 1 : 0);
    std::vector<char> reaches(text.size() + 1);
    reaches.front() = 1;
    for (const char c : pattern) {
        if (c == '*') {
            std::fill(std::ranges::find(reaches, 1), reaches.end(), 1);
            continue;
        }
        for (std::size_t end = text.size(); end > 0; --end) {
            reaches[end] = text[end - 1] == c ? reaches[end - 1] : '\0';
        }
        reaches.front() = 0;
    }
    return is_anchored ? reaches.back() == 1 : std::ranges::count(reaches, 1) > 0;
}

/// The index must give the verdict that trying every rule gives.
void check_rule_index(std::string_view file, const Url& url) {
    const robots::Target target(url);
    robots::LineReader reader(file);
    std::vector<robots::Line> rules;
    std::pair<std::size_t, bool> best{0, true};
    while (const auto line = reader.next()) {
        const bool allows = line->field == robots::Field::allow;
        if ((!allows && line->field != robots::Field::disallow) ||
            !robots::is_path_pattern(line->value)) {
            continue;
        }
        rules.push_back(*line);
        for (const std::string& value :
             {std::string(line->value), with_windows_1252(line->value)}) {
            const std::string pattern = robots::canonical_pattern(value);
            const bool matches = target.matches(pattern);
            expect(url.query() || matches == plainly_matches(pattern, target.text()));
            if (matches) {
                best = std::max(best, {pattern.size(), allows});
            }
        }
    }
    expect(robots::RuleIndex(rules).check(target).allowed == best.second);
}

}  // namespace

void fuzz_robots(std::string_view input) {
    const auto [path, file] = split_once(input, '\n');
    const Url url = home().resolve(path).value_or(home());
    check_rule_index(file, url);

    for (const auto match : {robots::NameMatch::leading_token, robots::NameMatch::whole_value}) {
        const auto rules = robots::Rules::parse(file, "amble", match);
        const robots::Verdict verdict = rules.check(url);
        expect(verdict.allowed || (verdict.line > 0 && !verdict.rule.empty()));
        expect(rules.check(url.normalized()).allowed == verdict.allowed);
        expect(rules.preferences_for(url.normalized()) == rules.preferences_for(url));
        const Duration delay = rules.crawl_delay().value_or(0s);
        expect(delay >= 0s && delay <= robots::longest_crawl_delay);
    }

    const auto problems = robots::find_problems(file);
    expect(problems.size() <= robots::most_problems);
    for (const robots::Problem& problem : problems) {
        expect_printable(problem.description);
    }
}

}  // namespace amble::fuzz
