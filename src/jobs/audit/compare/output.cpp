#include "jobs/audit/compare/output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/markup/escape.hpp"
#include "base/markup/page.hpp"
#include "base/text.hpp"

namespace amble::audit {
namespace {

constexpr std::string_view comparison_style = R"(
main { padding-block: 1.5rem; }
.masthead p { margin: 0.25rem 0 0; }
.stats { margin-bottom: 1rem; }
table { min-width: 40rem; table-layout: fixed; }
thead th:nth-child(2) { width: 8.5rem; }
tbody + tbody { border-top: 1px solid var(--line); }
tbody th { color: var(--text); font-size: inherit; }
)";

std::string described(const AuditRow& audit) {
    return fmt::format("{} on {}{}", printable(audit.home),
                       format_time(audit.ended_at, "%Y-%m-%d %H:%M UTC"),
                       audit.is_whole ? "" : ", read in part");
}

Cell cell_of(const FieldValue& value) {
    return std::visit([](const auto& held) { return Cell(held); }, value);
}

std::string for_terminal(const FieldValue& value) {
    const auto* text = std::get_if<std::string>(&value);
    return text ? fmt::format("\"{}\"", printable(*text)) : in_words(value);
}

std::string html_cell(const FieldValue& value) {
    return fmt::format(R"(<td class="{}">{}</td>)",
                       std::holds_alternative<std::nullptr_t>(value) ? "muted" : "foreign",
                       escape_markup(in_words(value)));
}

/// A group of rows for each page.
std::string html_table(const std::vector<FieldChange>& changes) {
    std::string rows;
    for (auto first = changes.begin(); first != changes.end();) {
        const auto end = std::find_if(first, changes.end(), [&](const FieldChange& each) {
            return each.path != first->path;
        });
        rows +=
            fmt::format(R"(<tbody><tr><th class="foreign" scope="rowgroup" rowspan="{}">{}</th>)",
                        end - first, escape_markup(first->path));
        for (; first != end; ++first) {
            rows += fmt::format("<td>{}</td>{}{}</tr>{}", first->field, html_cell(first->before),
                                html_cell(first->after), first + 1 == end ? "</tbody>\n" : "<tr>");
        }
    }
    return fmt::format(R"(<div class="card scroll-x"><table><thead><tr><th>Path</th><th>Field</th>)"
                       "<th>Before</th><th>After</th></tr></thead>\n{}</table></div>",
                       rows);
}

std::string html_counts(const std::vector<FieldChange>& changes) {
    std::map<std::string_view, std::uint64_t> counts;
    for (const FieldChange& change : changes) {
        ++counts[change.field];
    }
    std::string items;
    for (const auto& [field, count] : counts) {
        items += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", field, counted(count, "page"));
    }
    return fmt::format(R"(<dl class="card padded stats">{}</dl>)", items);
}

}  // namespace

void write_rows(const PageDifferences& found, RowWriter& writer) {
    writer.begin({"path", "field", "before", "after"});
    for (const FieldChange& change : found.changes) {
        writer.write({change.path, change.field, cell_of(change.before), cell_of(change.after)});
    }
}

std::string to_text(const PageDifferences& found, const AuditRow& before, const AuditRow& after) {
    std::string text = fmt::format("Before  {}\nAfter   {}\n", described(before), described(after));
    std::string_view path;
    for (const FieldChange& change : found.changes) {
        if (std::exchange(path, change.path) != change.path) {
            text += fmt::format("\n{}\n", printable(change.path));
        }
        text += fmt::format("  {:<14}{} → {}\n", change.field, for_terminal(change.before),
                            for_terminal(change.after));
    }
    text += fmt::format("\n{}\n", found.summary());
    for (const std::string& caveat : found.caveats) {
        text += caveat + "\n";
    }
    return text;
}

std::string to_html(const PageDifferences& found, const AuditRow& before, const AuditRow& after) {
    std::string content = fmt::format("<p>{}</p>", found.summary());
    for (const std::string& caveat : found.caveats) {
        content +=
            fmt::format(R"(<p class="notice tone-warn foreign">{}</p>)", escape_markup(caveat));
    }
    if (!found.changes.empty()) {
        content += html_counts(found.changes) + html_table(found.changes);
    }
    const std::string body = fmt::format(
        R"(<header class="masthead"><div class="container"><h1>Two audits compared</h1>
<p class="foreign"><strong>Before</strong> {}</p><p class="foreign"><strong>After</strong> {}</p>
</div></header><main class="container">{}</main>)",
        escape_markup(described(before)), escape_markup(described(after)), content);
    return render_page({.title = "Two audits compared", .body = body, .style = comparison_style});
}

}  // namespace amble::audit
