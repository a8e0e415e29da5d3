#include <fmt/core.h>

#include <algorithm>

#include "base/markup/escape.hpp"
#include "base/text.hpp"
#include "jobs/audit/report/contents.hpp"

namespace amble::audit {
namespace {

constexpr std::size_t most_examples = 3;

std::string_view tone_of(Severity severity) {
    if (severity == Severity::error) {
        return "tone-bad";
    }
    return severity == Severity::warning ? "tone-warn" : "tone-info";
}

std::string example_item(const ReportInput& input, Cause cause) {
    const Finding& first = input.results.findings[cause.front()];
    const std::string others =
        cause.size() > 1 ? fmt::format(" and {} more", format_count(cause.size() - 1)) : "";
    return fmt::format(R"(<li class="foreign">{}<br><span class="muted">{}{}</span></li>)",
                       escape_markup(input.results.texts[first.detail]),
                       escape_markup(input.model.href(first.url)), others);
}

std::string issue_section(const ReportInput& input, const Issue& issue) {
    std::string examples;
    for (std::size_t i = 0; i < std::min(issue.causes.size(), most_examples); ++i) {
        examples += example_item(input, issue.causes[i]);
    }
    const Check& about = check(issue.check);
    return fmt::format(R"(<section class="card padded">
<h2>{} <span class="badge {}">{} on {}</span></h2>
<p>{} {}</p><ul>{}</ul></section>
)",
                       escape_markup(about.title), tone_of(issue.severity), name_of(issue.severity),
                       counted(issue.urls, "URL"), escape_markup(about.why),
                       escape_markup(about.fix), examples);
}

std::string unmeasured_section(const Results& results) {
    std::string items;
    for (const NotMeasured& each : results.not_measured) {
        items += fmt::format("<li>{}: not measured ({})</li>\n",
                             escape_markup(check(each.check).title), escape_markup(each.reason));
    }
    return items.empty() ? "" : fmt::format("<h2>Not measured</h2><ul>{}</ul>", items);
}

}  // namespace

std::string plain_summary(const ReportInput& input, const Issues& issues) {
    std::string markup = fmt::format(
        "<h1>Site audit of {}</h1>\n<p>{}, {} and {}. Open this file in a browser with "
        "JavaScript for the whole report.</p>\n",
        escape_markup(input.model.circumstances().start.authority()),
        format_time(input.started_at, "%Y-%m-%d"), counted(input.results.pages.size(), "page"),
        counted(issues.ranked().size(), "issue"));
    for (const Notice& notice : input.notices) {
        markup += fmt::format("<p class=\"notice\">{}</p>\n", escape_markup(notice.text));
    }
    for (const Issue& issue : issues.ranked()) {
        markup += issue_section(input, issue);
    }
    return fmt::format("<noscript><div class=\"container plain\">\n{}{}</div></noscript>", markup,
                       unmeasured_section(input.results));
}

}  // namespace amble::audit
