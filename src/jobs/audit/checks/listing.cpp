#include "jobs/audit/checks/listing.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "jobs/audit/checks/limits.hpp"
#include "jobs/audit/checks/rules/rule.hpp"

namespace amble::audit {
namespace {

constexpr std::string_view introduction = R"(# Audit checks

<!-- Generated from src/jobs/audit/checks by `amble checks --markdown > docs/checks.md`. -->

`amble audit` runs the {} checks below. `amble checks` lists them in a terminal, and
`amble checks title-long` explains one. [The audit's manual](audit.md) shows how to switch a check
off, or change its severity or thresholds, for a whole site or for some URLs.

- An **error** is broken, or stops indexing by accident. A **warning** is probably wrong. A
  **notice** is advice, or often deliberate.
- A page is **indexable** if it answers 200, robots.txt allows Googlebot to read it, it has no
  noindex, and it names no other page as its canonical. Titles, descriptions, headings and content
  are judged on indexable pages only, and on a site that robots.txt closes as a whole, such as a
  staging site. Directives count if they address every robot, Googlebot or amble.
- A finding stands on the URL to edit: for a faulty link or image, the page that holds it. One about
  the whole site stands on the start URL.
- One cause gives one finding. A fault of the server, such as a missing header, is reported once,
  with all the URLs that have it. So is a fault of a template that {} or more pages share. The
  table marks such checks "once for the site" and "once for a template". A broken link is reported
  for each page, but not for the menus of pages that are not indexable.
- A rendered page is judged as the browser left it: what its style sheets hide is not shown, and
  each shadow root has ids of its own. Faults in the order of tags, and tags for social networks,
  are judged in the HTML as it was served.
- A check that lacks what it needs is listed as **not measured**: the whole link graph after a
  capped or stopped audit, outside links without `--external`, a browser, or an earlier audit.
- On a loopback host, `page-over-http`, `form-insecure`, `host-variants-split`, `hsts-missing`,
  `link-to-localhost` and the `tls-*` checks do not apply.
- A bot-check page gets `bot-challenge` and nothing else.
- Where a rule comes from a search engine or a standard, its name links to that source.
)";

/// Escapes Markdown, so that a tag's name is not read as markup.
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

std::string as_row(const Check& check) {
    std::string when = as_cell(check.when);
    for (const LimitInfo& limit : all_limits()) {
        if (limit.check == check.id) {
            when += fmt::format(" {}: **{}** (`{}`).", limit.meaning, limit.format(limit.value),
                                limit.name);
        }
    }
    if (const Fold fold = all_rules()[find_check(check.id).value().value]->fold;
        fold != Fold::never) {
        when += fold == Fold::always ? " Reported once for the site."
                                     : " Reported once for a template.";
    }
    const std::string name = check.source.empty()
                                 ? fmt::format("`{}`", check.id)
                                 : fmt::format("[`{}`]({})", check.id, check.source);
    return fmt::format("| {} | {} | {} | {} | {} |\n", name, name_of(check.severity), when,
                       as_cell(check.why), as_cell(check.fix));
}

/// `text` beside `label`, wrapped to fit 80 columns.
std::string labelled(std::string_view label, std::string_view text) {
    constexpr std::size_t width = 80;
    std::string lines;
    std::string line = fmt::format("  {:<6}", label);
    for (const std::string_view word : split(text, " ")) {
        if (line.size() + 1 + word.size() > width) {
            lines += std::exchange(line, std::string(8, ' ')) + '\n';
        }
        line.append(" ").append(word);
    }
    return lines + line + '\n';
}

}  // namespace

std::string checks_as_list() {
    std::string list;
    std::string_view family;
    for (const Check& each : all_checks()) {
        if (std::exchange(family, each.family) != each.family) {
            list += fmt::format("{}{}\n", list.empty() ? "" : "\n", family);
        }
        list += fmt::format("  {:<30} {:<8} {}\n", each.id, name_of(each.severity), each.title);
    }
    return list;
}

std::string check_as_text(const Check& check) {
    std::string text = fmt::format("{} ({}): {}\n", check.id, name_of(check.severity), check.title);
    text += labelled("When", check.when);
    for (const LimitInfo& limit : all_limits()) {
        if (limit.check == check.id) {
            text += labelled("Limit", fmt::format("{}: {} ({})", limit.meaning,
                                                  limit.format(limit.value), limit.name));
        }
    }
    text += labelled("Why", check.why) + labelled("Fix", check.fix);
    return check.source.empty() ? text : text + fmt::format("  See    {}\n", check.source);
}

std::string checks_as_markdown() {
    std::string page = fmt::format(introduction, all_checks().size(), fewest_for_a_template);
    std::string_view family;
    for (const Check& each : all_checks()) {
        if (std::exchange(family, each.family) != each.family) {
            page += fmt::format("\n## {}\n\n", family);
            page += "| check | severity | when | why it matters | how to fix it |\n";
            page += "|---|---|---|---|---|\n";
        }
        page += as_row(each);
    }
    return page;
}

}  // namespace amble::audit
