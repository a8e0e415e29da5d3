#include "jobs/audit/report/report.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "base/markup/escape.hpp"
#include "base/markup/page.hpp"
#include "base/text.hpp"
#include "embedded/audit_body_html.hpp"
#include "embedded/report_css.hpp"
#include "embedded/report_js.hpp"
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
    const std::size_t urls = std::max(cause.size(), input.results.urls_of(first).size());
    const std::string others = urls > 1 ? fmt::format(" and {} more", format_count(urls - 1)) : "";
    return fmt::format(R"(<li class="foreign">{}<br><span class="muted">{}{}</span></li>)",
                       escape_markup(input.results.texts[first.detail]),
                       escape_markup(input.model.href(first.url)), others);
}

std::string issue_section(const ReportInput& input, const Issue& issue) {
    std::string examples;
    for (std::size_t i = 0; i < std::min(issue.causes.size(), most_examples); ++i) {
        examples += example_item(input, issue.causes[i]);
    }
    const Check& about = input.results.checks[issue.check];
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
                             escape_markup(results.checks[each.check].title),
                             escape_markup(each.reason));
    }
    return items.empty() ? "" : fmt::format("<h2>Not measured</h2><ul>{}</ul>", items);
}

/// HTML for a viewer that runs no scripts, such as the preview of a mail attachment.
std::string plain_summary(const ReportInput& input) {
    std::string markup = fmt::format(
        "<h1>Site audit of {}</h1>\n<p><strong>{}</strong></p>\n<p>{}: {} and {}. Open this file "
        "in a browser with "
        "JavaScript for the whole report.</p>\n",
        escape_markup(input.model.audit_context().start.authority()),
        escape_markup(input.results.verdict.text), format_time(input.started_at, "%Y-%m-%d"),
        counted(input.results.pages.size(), "page"), in_words(input.issues));
    for (const Notice& notice : input.notices) {
        markup += fmt::format("<p class=\"notice\">{}</p>\n", escape_markup(notice.text));
    }
    for (const Issue& issue : input.issues.ranked()) {
        markup += issue_section(input, issue);
    }
    return fmt::format("<noscript><div class=\"container plain\">\n{}{}</div></noscript>", markup,
                       unmeasured_section(input.results));
}

/// The whole document but for its tables.
std::string frame_of(const ReportInput& input) {
    return render_page({
        .title = fmt::format("Site audit of {}", input.model.audit_context().start.authority()),
        .body = fmt::format("{}{}", embedded::audit_body_html, plain_summary(input)),
        .style = embedded::report_css,
        .script = embedded::report_js,
        .json = summary_json(input),
    });
}

void write_document(File& file, const ReportInput& input) {
    const std::string frame = frame_of(input);
    const std::size_t end_of_body = frame.rfind("</body>");
    file.write(std::string_view(frame).substr(0, end_of_body));

    TableWriter tables([&](std::string_view markup) { file.write(markup); });
    write_findings(tables, input);
    if (input.comparison) {
        write_fixed(tables, *input.comparison);
        write_page_changes(tables, input.comparison->pages);
    }
    write_urls(tables, input);
    write_links(tables, input.model);
    if (input.sources) {
        write_renderings(tables, input);
    }
    if (input.screenshot) {
        write_screenshots(tables, input);
    }
    tables.finish();

    file.write(std::string_view(frame).substr(end_of_body));
}

}  // namespace

bool is_shown(CheckId id, const Results& results) {
    const std::string_view name = results.checks[id].id;
    return (name != "a11y-RULE" && name != "custom-NAME") ||
           std::ranges::count(results.not_measured, id, &NotMeasured::check) > 0;
}

std::string in_words(const Issues& issues) {
    const auto ranked = issues.ranked();
    if (ranked.empty()) {
        return "no issues";
    }
    const auto counted_at = [&](Severity severity) {
        return counted(
            static_cast<std::uint64_t>(std::ranges::count(ranked, severity, &Issue::severity)),
            name_of(severity));
    };
    std::uint64_t cases = 0;
    for (const Issue& issue : ranked) {
        cases += issue.cases;
    }
    return fmt::format("{} ({}, {} and {}) with {}", counted(ranked.size(), "issue"),
                       counted_at(Severity::error), counted_at(Severity::warning),
                       counted_at(Severity::notice), counted(cases, "case"));
}

void write_report(const Path& path, const ReportInput& input) {
    const Path draft = path.string() + ".new";
    try {
        File file = or_throw(File::open(draft, O_WRONLY | O_CREAT | O_TRUNC));
        write_document(file, input);
        file.sync();
        if (::rename(draft.c_str(), path.c_str()) != 0) {
            throw Failure(system_error(fmt::format("replace {}", path.string()), errno));
        }
    } catch (...) {
        // On a full disk, half a report would take room that the workspace needs.
        ::unlink(draft.c_str());
        throw;
    }
}

}  // namespace amble::audit
