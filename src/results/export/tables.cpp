#include "results/export/tables.hpp"

#include "engine/store/good_copies.hpp"

namespace amble {

void export_pages(Workspace& workspace, const ExportOptions& options, RowWriter& writer,
                  const MorePageColumns& more) {
    std::vector<std::string_view> columns = joined_columns(page_columns, more.names);
    if (options.with_text) {
        columns.insert(columns.end(), {"language", "text", "text_fetched_at"});
    }
    writer.begin(columns);
    each_page(workspace.database(), [&](const PageRow& page) {
        if (page.is_asset) {
            return;
        }
        std::vector<Cell> row = cells_of_page(page);
        if (more.fill) {
            more.fill(page, row);
        }
        if (!options.with_text) {
            writer.write(row);
            return;
        }
        const PageRow copy = best_copy(workspace.database(), page);
        const auto found = or_throw(read_page_text(workspace, copy, options.text_part));
        const std::string language = found ? found->language() : "";
        row.insert(row.end(), {text_or_null(language), found ? Cell(found->text) : nullptr,
                               found ? Cell(copy.fetched_at) : nullptr});
        writer.write(row);
    });
}

void export_crawled_pages(Workspace& workspace, const ExportOptions& options, RowWriter& writer) {
    std::vector<std::string> preferences;
    const auto fill = [&](const PageRow& page, std::vector<Cell>& row) {
        add_preference_cells(page, preferences, row);
    };
    export_pages(workspace, options, writer, {joined_columns(preference_columns), fill});
}

void export_assets(Workspace& workspace, RowWriter& writer) {
    writer.begin(joined_columns(asset_columns));
    each_page(workspace.database(), [&](const PageRow& file) {
        if (file.is_asset) {
            writer.write(cells_of_asset(file));
        }
    });
}

void export_links(Workspace& workspace, RowWriter& writer) {
    writer.begin(joined_columns(link_columns));
    each_page(workspace.database(), [&](const PageRow& page) {
        write_link_rows(page.url, load_links(workspace.database(), page.id), writer);
    });
}

void export_sites(Workspace& workspace, RowWriter& writer) {
    writer.begin(joined_columns(site_columns));
    for (const SiteRow& site : load_sites(workspace.database())) {
        writer.write(cells_of_site(site));
    }
}

void export_requests(Workspace& workspace, RowWriter& writer) {
    writer.begin(joined_columns(request_columns));
    each_request(workspace.database(),
                 [&](const RequestRow& request) { writer.write(cells_of_request(request)); });
}

}  // namespace amble
