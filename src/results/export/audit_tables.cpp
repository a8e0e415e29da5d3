#include "results/export/audit_tables.hpp"

#include <algorithm>
#include <array>

#include "engine/store/audit_rows.hpp"
#include "formats/html/charset.hpp"

namespace amble {
namespace {

constexpr auto audit_columns =
    std::to_array<std::string_view>({"description", "h1", "canonical", "indexable", "inlinks",
                                     "outlinks", "indexability", "link_score", "words"});

/// Each gets a column of its own name, unless `pages` has one so named.
std::vector<std::string> extraction_columns(sql::Database& database) {
    std::vector<std::string> names;
    for (const std::string& name : load_extractions(database)) {
        const bool is_taken = name == "text" || std::ranges::count(page_columns, name) > 0 ||
                              std::ranges::count(audit_columns, name) > 0;
        names.push_back(is_taken ? "extracted_" + name : name);
    }
    return names;
}

}  // namespace

void export_findings(Workspace& workspace, const ExportOptions& options, RowWriter& writer) {
    writer.begin({"check", "severity", "url", "detail", "state", "cause", "title", "fix"});
    each_finding(workspace.database(), options.all, [&](const FindingRow& row) {
        writer.write({row.check, row.severity, row.url, row.detail, row.state,
                      text_or_null(row.cause), text_or_null(row.title), text_or_null(row.fix)});
    });
}

void export_audited_pages(Workspace& workspace, const ExportOptions& options, RowWriter& writer) {
    sql::Database& database = workspace.database();
    const std::vector<std::string> extractions = extraction_columns(database);
    std::optional<AuditedPageRow> known;
    std::vector<std::vector<std::string>> extracted(extractions.size());
    const auto fill = [&](const PageRow& page, std::vector<Cell>& cells) {
        known = find_audited_page(database, page.id);
        if (known) {
            cells.insert(
                cells.end(),
                {text_or_null(known->description), text_or_null(known->h1),
                 text_or_null(known->canonical), known->indexability == "indexable", known->inlinks,
                 known->outlinks, known->indexability, known->link_score, number(known->words)});
        } else {
            cells.resize(cells.size() + audit_columns.size(), nullptr);
        }
        for (std::size_t i = 0; i < extracted.size(); ++i) {
            cells.emplace_back(extracted[i] = load_extracted(database, page.id, i));
        }
    };
    MorePageColumns more{{audit_columns.begin(), audit_columns.end()}, fill};
    more.names.insert(more.names.end(), extractions.begin(), extractions.end());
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

}  // namespace amble
