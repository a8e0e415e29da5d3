#include "results/export/audit_tables.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "engine/store/audit_rows.hpp"
#include "formats/html/charset.hpp"

namespace amble {
namespace {

constexpr auto audit_columns =
    std::to_array<std::string_view>({"description", "h1", "canonical", "indexable", "inlinks",
                                     "outlinks", "indexability", "link_score", "words"});

/// These follow the extractions. `--with-text` has a `language` of its own, so that comes last.
constexpr auto report_columns = std::to_array<std::string_view>(
    {"segment", "errors", "warnings", "notices", "in_sitemap", "title_length", "description_length",
     "bytes", "response_ms", "lcp_ms", "cls", "tbt_ms", "language"});

/// Each gets a column of its own name, unless `pages` has one so named.
std::vector<std::string> extraction_columns(sql::Database& database) {
    std::vector<std::string> names;
    for (const std::string& name : load_extractions(database)) {
        const bool is_taken = name == "text" || std::ranges::count(page_columns, name) > 0 ||
                              std::ranges::count(audit_columns, name) > 0 ||
                              std::ranges::count(report_columns, name) > 0;
        names.push_back(is_taken ? "extracted_" + name : name);
    }
    return names;
}

std::vector<Cell> audit_cells(const AuditedPageRow& known) {
    return {text_or_null(known.description),
            text_or_null(known.h1),
            text_or_null(known.canonical),
            known.indexability == "indexable",
            known.inlinks,
            known.outlinks,
            known.indexability,
            known.link_score,
            number(known.words)};
}

Cell milliseconds_of(std::optional<Duration> time) {
    return time ? number(std::chrono::round<std::chrono::milliseconds>(*time).count()) : nullptr;
}

std::vector<Cell> report_cells(const PageRow& page, const AuditedPageRow& known) {
    const auto length_of = [&](std::string_view text) {
        std::int64_t characters = 0;
        for (; !text.empty(); ++characters) {
            take_code_point(text);
        }
        return known.words ? Cell(characters) : nullptr;
    };
    return {
        text_or_null(known.segment),
        number(known.errors),
        number(known.warnings),
        number(known.notices),
        known.in_sitemap ? Cell(*known.in_sitemap) : nullptr,
        length_of(page.title),
        length_of(known.description),
        known.size ? number(known.size->count) : nullptr,
        milliseconds_of(known.first_byte),
        milliseconds_of(known.lcp),
        known.cls_thousandths ? Cell(static_cast<double>(*known.cls_thousandths) / 1000) : nullptr,
        milliseconds_of(known.blocking_time),
        text_or_null(known.language)};
}

class CheckFilterWriter final : public RowWriter {
public:
    CheckFilterWriter(const CheckFilter& filter, RowWriter& writer)
        : filter_(filter), writer_(writer) {}

    void begin(std::vector<std::string_view> columns) override {
        column_ = static_cast<std::size_t>(std::ranges::find(columns, "check") - columns.begin());
        writer_.begin(std::move(columns));
    }

    void write(const std::vector<Cell>& row) override {
        const auto* check =
            column_ < row.size() ? std::get_if<std::string_view>(&row[column_]) : nullptr;
        if (!check || filter_.passes(*check)) {
            writer_.write(row);
        }
    }

private:
    const CheckFilter& filter_;
    RowWriter& writer_;
    std::size_t column_ = 0;
};

}  // namespace

void export_findings(Workspace& workspace, const ExportOptions& options, RowWriter& writer) {
    writer.begin({"check", "severity", "url", "detail", "state", "cause", "title", "fix", "segment",
                  "follows_from", "other_urls"});
    each_finding(workspace.database(), options.all, [&](const FindingRow& row) {
        const std::vector<std::string_view> lines = split(row.other_urls, "\n");
        const std::vector<std::string> others(lines.begin(), lines.end());
        writer.write({row.check, row.severity, row.url, row.detail, row.state,
                      text_or_null(row.cause), text_or_null(row.title), text_or_null(row.fix),
                      text_or_null(row.segment), text_or_null(row.follows_from), others});
    });
}

void export_issues(Workspace& workspace, const ExportOptions& /*options*/, RowWriter& writer) {
    writer.begin({"priority", "check", "severity", "title", "cases", "new_cases", "urls", "fix"});
    for (const IssueRow& issue : load_issues(workspace.database())) {
        writer.write({number(issue.priority), issue.check, issue.severity,
                      text_or_null(issue.title), number(issue.cases), number(issue.new_cases),
                      number(issue.urls), text_or_null(issue.fix)});
    }
}

void export_audited_pages(Workspace& workspace, const ExportOptions& options, RowWriter& writer) {
    sql::Database& database = workspace.database();
    const std::vector<std::string> extractions = extraction_columns(database);
    const std::size_t last_count = report_columns.size() - (options.text_from ? 1 : 0);
    std::optional<AuditedPageRow> known;
    std::vector<std::vector<std::string>> extracted(extractions.size());
    const auto fill = [&](const PageRow& page, std::vector<Cell>& cells) {
        const auto add = [&cells](std::vector<Cell> more, std::size_t count) {
            more.resize(count, nullptr);
            cells.insert(cells.end(), more.begin(), more.end());
        };
        known = find_audited_page(database, page.id);
        add(known ? audit_cells(*known) : std::vector<Cell>(), audit_columns.size());
        for (std::size_t i = 0; i < extracted.size(); ++i) {
            cells.emplace_back(extracted[i] = load_extracted(database, page.id, i));
        }
        add(known ? report_cells(page, *known) : std::vector<Cell>(), last_count);
    };
    MorePageColumns more{{audit_columns.begin(), audit_columns.end()}, fill};
    more.names.insert(more.names.end(), extractions.begin(), extractions.end());
    std::ranges::copy(std::span(report_columns).first(last_count), std::back_inserter(more.names));
    export_pages_with(more, database, options, writer);
}

void export_renderings(Workspace& workspace, const ExportOptions& /*options*/, RowWriter& writer) {
    sql::Database& database = workspace.database();
    writer.begin({"url", "raw_html", "rendered_html", "screenshot"});
    each_page(database, [&](const PageRow& page) {
        const std::optional<std::string> rendered = load_rendering(database, page.id);
        if (!rendered || !page.place) {
            return;
        }
        const warc::StoredResponse stored = or_throw(workspace.archives().read(*page.place));
        const std::string raw =
            html::decode_document(stored.content, stored.head.find("Content-Type").value_or(""))
                .text;
        writer.write({page.url, raw, *rendered, text_or_null(screenshot_of(database, page.id))});
    });
}

bool CheckFilter::passes(std::string_view check) const {
    return names_.empty() || std::ranges::any_of(names_, [check](std::string_view name) {
               return name.ends_with('*') ? check.starts_with(name.substr(0, name.size() - 1))
                                          : check == name;
           });
}

std::unique_ptr<RowWriter> CheckFilter::before(RowWriter& writer) const {
    return std::make_unique<CheckFilterWriter>(*this, writer);
}

}  // namespace amble
