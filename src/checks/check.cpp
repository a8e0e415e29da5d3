#include "checks/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/text.hpp"
#include "checks/limits.hpp"
#include "checks/rules/rule.hpp"

namespace amble::audit {
namespace {

struct Registry {
    std::vector<const Rule*> rules;
    std::vector<Check> checks;
};

Registry gather() {
    Registry all;
    for (const Family& family :
         {response_rules(), robots_rules(), canonical_rules(), title_rules(), content_rules(),
          link_rules(), site_structure_rules(), url_rules(), language_rules(), pagination_rules(),
          sitemap_rules(), resource_rules(), security_rules(), tls_rules(), security_header_rules(),
          performance_rules(), markup_rules(), structured_data_rules(), rendering_rules()}) {
        for (const Rule* rule : family.rules) {
            all.rules.push_back(rule);
            all.checks.push_back(
                {rule->id, family.name, rule->severity, rule->title, rule->why, rule->fix});
        }
    }
    return all;
}

const Registry& registry() {
    static const Registry all = gather();
    return all;
}

constexpr std::string_view introduction = R"(# Audit checks

`amble audit` runs the {} checks below. This page is generated from the code: to renew it, run
`AMBLE_WRITE_DOCS=1 checks_tests --gtest_filter='Docs.*'`.

- An **error** is broken, or stops indexing by accident. A **warning** is probably wrong. A
  **notice** is advice, or often deliberate.
- A page is **indexable** if it answers 200, is allowed by robots.txt, has no noindex, and names no
  other page as its canonical. Titles, descriptions, headings and content are judged on indexable
  pages only. Directives count if they address every robot, Googlebot or amble.
- A rendered page is judged as the browser left it. Faults in the order of tags, and tags for social
  networks, are judged in the HTML as it was served.
- A check that lacks what it needs is listed as **not measured**: the whole link graph after a capped
  or stopped audit, outside links without `--external`, a browser, or an earlier audit.
- A bot-check page gets `bot-challenge` and nothing else.
- One check gives one URL at most 100 errors, or 20 lesser findings. The last says how many more
  there are.
)";

/// Keeps a tag's name from being read as markup.
std::string as_cell(std::string_view text) {
    std::string cell;
    for (const char c : text) {
        if (c == '<' || c == '|' || c == '*' || c == '_') {
            cell += '\\';
        }
        cell += c;
    }
    return cell;
}

}  // namespace

std::string_view name_of(Severity severity) {
    if (severity == Severity::error) {
        return "error";
    }
    return severity == Severity::warning ? "warning" : "notice";
}

Result<Severity> parse_severity(std::string_view text) {
    for (const Severity severity : {Severity::notice, Severity::warning, Severity::error}) {
        if (equals_ignoring_case(text, name_of(severity))) {
            return severity;
        }
    }
    return bad_input(fmt::format("{} is no severity", in_quotes(text)),
                     "use error, warning or notice");
}

std::span<const Rule* const> all_rules() {
    return registry().rules;
}

std::span<const Check> all_checks() {
    return registry().checks;
}

const Check& check(CheckId id) {
    return registry().checks.at(id.value);
}

std::optional<CheckId> find_check(std::string_view id) {
    const std::span<const Check> checks = all_checks();
    const auto found = std::ranges::find(checks, id, &Check::id);
    if (found == checks.end()) {
        return std::nullopt;
    }
    return CheckId{static_cast<std::uint16_t>(found - checks.begin())};
}

std::string checks_as_markdown() {
    std::string page = fmt::format(introduction, all_checks().size());
    std::string_view family;
    for (const Check& each : all_checks()) {
        if (std::exchange(family, each.family) != each.family) {
            page += fmt::format("\n## {}\n\n", family);
            page += "| check | severity | finding | why it matters | how to fix it |\n";
            page += "|---|---|---|---|---|\n";
        }
        page += fmt::format("| `{}` | {} | {} | {} | {} |\n", each.id, name_of(each.severity),
                            as_cell(each.title), as_cell(each.why), as_cell(each.fix));
    }
    page += "\n## Thresholds\n\n| name | check | default | meaning |\n|---|---|---|---|\n";
    for (const LimitInfo& limit : all_limits()) {
        page += fmt::format("| `{}` | `{}` | {} | {} |\n", limit.name, limit.check,
                            limit.format(limit.value), limit.meaning);
    }
    return page;
}

}  // namespace amble::audit
