#include "results/export/audit_tables.hpp"

#include <algorithm>
#include <array>

#include "formats/html/charset.hpp"

namespace amble {
namespace {

constexpr auto audit_columns =
    std::to_array<std::string_view>({"description", "h1", "canonical", "indexable", "inlinks",
                                     "outlinks", "indexability", "link_score", "words"});

/// Each gets a column of its own name, unless `pages` has one so named.
std::vector<std::string> extraction_columns(sql::Database& database) {
    std::vector<std::string> names;
    for (auto rows = database.query("SELECT name FROM extractions ORDER BY id"); rows.next();) {
        const auto name = rows.get<std::string>(0);
        const bool is_taken = name == "text" || std::ranges::count(page_columns, name) > 0 ||
                              std::ranges::count(audit_columns, name) > 0;
        names.push_back(is_taken ? "extracted_" + name : name);
    }
    return names;
}

/// Holds the text of one row's cells.
class AuditCells {
public:
    AuditCells(sql::Database& database, std::size_t extractions)
        : database_(database), extracted_(extractions) {}

    void fill(const PageRow& page, std::vector<Cell>& cells) {
        add_standing(page.id, cells);
        add_extracted(page.id, cells);
    }

private:
    void add_standing(PageId page, std::vector<Cell>& cells) {
        auto row = database_.query(
            "SELECT description, h1, canonical, indexability, inlinks, outlinks, link_score, words "
            "FROM audited_pages WHERE page = ?",
            page);
        if (!row.next()) {  // The audit is still running.
            cells.resize(cells.size() + audit_columns.size(), nullptr);
            return;
        }
        row.read(description_, h1_, canonical_, indexability_);
        const auto number_at = [&](int column) {
            return number(row.get<std::optional<std::int64_t>>(column));
        };
        cells.insert(cells.end(),
                     {text_or_null(description_), text_or_null(h1_), text_or_null(canonical_),
                      indexability_ == "indexable", number_at(4), number_at(5), indexability_,
                      number_at(6), number_at(7)});
    }

    void add_extracted(PageId page, std::vector<Cell>& cells) {
        for (std::size_t i = 0; i < extracted_.size(); ++i) {
            extracted_[i].clear();
            auto rows = database_.query(
                "SELECT value FROM extracted WHERE page = ? AND extraction = ? ORDER BY position",
                page, i);
            while (rows.next()) {
                extracted_[i].push_back(rows.get<std::string>(0));
            }
            cells.emplace_back(std::span<const std::string>(extracted_[i]));
        }
    }

    sql::Database& database_;
    std::string description_;
    std::string h1_;
    std::string canonical_;
    std::string indexability_;
    std::vector<std::vector<std::string>> extracted_;
};

}  // namespace

void export_findings(Workspace& workspace, const ExportOptions& options, RowWriter& writer) {
    writer.begin({"check", "severity", "url", "detail", "state", "cause", "title", "fix"});
    auto rows = workspace.database().query(
        "SELECT check_name, severity, url, detail, state, cause, title, fix FROM findings "
        "LEFT JOIN checks ON name = check_name WHERE ? OR state IN ('new', 'known') ORDER BY id",
        options.all);
    while (rows.next()) {
        const auto text = [&](int column) { return rows.get<std::string_view>(column); };
        writer.write({text(0), text(1), text(2), text(3), text(4), text_or_null(text(5)),
                      text_or_null(text(6)), text_or_null(text(7))});
    }
}

void export_audited_pages(Workspace& workspace, const ExportOptions& options, RowWriter& writer) {
    const std::vector<std::string> extractions = extraction_columns(workspace.database());
    AuditCells cells(workspace.database(), extractions.size());
    MorePageColumns more{{audit_columns.begin(), audit_columns.end()},
                         std::bind_front(&AuditCells::fill, &cells)};
    more.names.insert(more.names.end(), extractions.begin(), extractions.end());
    export_pages(workspace, options, writer, more);
}

void export_renderings(Workspace& workspace, RowWriter& writer) {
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
        const auto screenshot = database.value<std::string>(
            "SELECT screenshot FROM renderings WHERE page = ?", page.id);
        writer.write({page.url, raw, *rendered, text_or_null(screenshot)});
    });
}

}  // namespace amble
