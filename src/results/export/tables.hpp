#pragma once

#include "engine/store/page_rows.hpp"
#include "engine/store/workspace.hpp"
#include "results/export/page_text.hpp"
#include "results/export/rows.hpp"

// The tables of `amble export` that every job has. Their fields are part of the interface.
namespace amble {

struct ExportOptions {
    /// For `pages`: add each page's visible text, read from the archives.
    bool with_text = false;
    TextPart text_part = TextPart::visible;
    /// For `changes` and `findings`: earlier ones too, not only the latest run's.
    bool all = false;
};

/// Further columns of `pages`, from a job that knows more about them.
struct MorePageColumns {
    std::vector<std::string_view> names;
    /// Adds a cell for each name. Its text must last until the next call.
    std::function<void(const PageRow&, std::vector<Cell>&)> fill;
};

void export_pages(Workspace& workspace, const ExportOptions& options, RowWriter& writer,
                  const MorePageColumns& more = {});
/// With the owners' wishes.
void export_crawled_pages(Workspace& workspace, const ExportOptions& options, RowWriter& writer);
void export_assets(Workspace& workspace, RowWriter& writer);
void export_links(Workspace& workspace, RowWriter& writer);
void export_sites(Workspace& workspace, RowWriter& writer);
void export_requests(Workspace& workspace, RowWriter& writer);

}  // namespace amble
