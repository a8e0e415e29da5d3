#pragma once

#include "engine/store/page_rows.hpp"
#include "engine/store/workspace.hpp"
#include "results/export/page_text.hpp"
#include "results/export/row_writer.hpp"

// The tables of `amble export` that every job has. Their fields are part of the interface. A
// cluster's have a workspace's fields, and then their own.
namespace amble {

struct ExportOptions {
    /// For `pages`: add each page's text, read from this workspace's archives.
    Workspace* text_from = nullptr;
    TextPart text_part = TextPart::visible;
    /// For `changes`, `findings` and `text`: earlier ones too, not only the latest run's.
    bool all = false;
    /// For `text`: as in `CorpusOptions`.
    bool with_markdown = false;
    bool unique = false;
};

/// Begins a table whose fields are a stored table's columns. Gives what writes a selected row.
sql::Connection::Visitor begin_table(const sql::AnyTable& table, RowWriter& writer);

/// Further columns of `pages`, from a job that knows more about them.
struct MorePageColumns {
    std::vector<std::string_view> names;
    /// Adds a cell for each name. Its text must last until the next call.
    std::function<void(const PageRow&, std::vector<Cell>&)> fill;
};

void export_pages_with(const MorePageColumns& more, sql::Connection& database,
                       const ExportOptions& options, RowWriter& writer);
void export_pages(sql::Connection& database, const ExportOptions& options, RowWriter& writer);
/// With the owners' usage preferences.
void export_crawled_pages(sql::Connection& database, const ExportOptions& options,
                          RowWriter& writer);
void export_assets(sql::Connection& database, const ExportOptions& options, RowWriter& writer);
void export_links(sql::Connection& database, const ExportOptions& options, RowWriter& writer);
void export_sites(sql::Connection& database, const ExportOptions& options, RowWriter& writer);
void export_requests(sql::Connection& database, const ExportOptions& options, RowWriter& writer);

constexpr auto page_columns =
    std::to_array<std::string_view>({"url", "status", "error", "content_type", "title", "truncated",
                                     "fetched_at", "depth", "redirect_to"});

}  // namespace amble
