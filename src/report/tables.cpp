#include "report/tables.hpp"

#include <array>
#include <utility>

#include "store/packed_links.hpp"
#include "store/request_log.hpp"
#include "store/site_rows.hpp"

namespace amble {
namespace {

std::string_view state_of(const SiteRow& site) {
    if (!site.reason.empty()) {
        return "left";
    }
    return site.queued > 0 ? "queued" : "done";
}

}  // namespace

void export_pages(Workspace& workspace, const ExportOptions& options, RowWriter& writer,
                  const MorePageColumns& more) {
    std::vector<std::string_view> columns(page_columns.begin(), page_columns.end());
    columns.insert(columns.end(), more.names.begin(), more.names.end());
    if (options.with_text) {
        columns.insert(columns.end(), {"language", "text"});
    }
    writer.begin(columns);
    each_page(workspace.database(), [&](const PageRow& page) {
        if (page.is_asset) {
            return;
        }
        std::vector<Cell> row{page.url,
                              number(page.status),
                              text_or_null(page.error),
                              text_or_null(page.content_type),
                              text_or_null(page.title),
                              page.truncated,
                              page.fetched_at,
                              page.depth == PageRow::no_depth ? Cell(nullptr) : number(page.depth),
                              text_or_null(page.redirect_to)};
        if (more.fill) {
            more.fill(page, row);
        }
        const auto found = options.with_text
                               ? or_throw(read_page_text(workspace, page, options.text_part))
                               : std::nullopt;
        const std::string language = found ? found->language() : "";
        if (options.with_text) {
            row.insert(row.end(), {text_or_null(language), found ? Cell(found->text) : nullptr});
        }
        writer.write(row);
    });
}

void export_crawled_pages(Workspace& workspace, const ExportOptions& options, RowWriter& writer) {
    std::vector<std::string> wishes;
    const auto fill = [&](const PageRow& page, std::vector<Cell>& row) {
        const std::vector<std::string_view> names = page.wishes.names();
        wishes.assign(names.begin(), names.end());
        row.emplace_back(wishes);
        row.emplace_back(page.withheld);
    };
    export_pages(workspace, options, writer, {{"wishes", "withheld"}, fill});
}

void export_assets(Workspace& workspace, RowWriter& writer) {
    writer.begin(
        {"url", "status", "error", "content_type", "truncated", "fetched_at", "redirect_to"});
    each_page(workspace.database(), [&](const PageRow& file) {
        if (file.is_asset) {
            writer.write({file.url, number(file.status), text_or_null(file.error),
                          text_or_null(file.content_type), file.truncated, file.fetched_at,
                          text_or_null(file.redirect_to)});
        }
    });
}

void export_links(Workspace& workspace, RowWriter& writer) {
    constexpr auto kinds = std::to_array<std::string_view>({"anchor", "frame", "refresh"});
    writer.begin({"from", "to", "text", "rel", "kind"});
    each_page(workspace.database(), [&](const PageRow& page) {
        const UnpackedLinks found = unpack_links(load_links(workspace.database(), page.id));
        for (const html::Link& link : found.links) {
            if (link.kind != html::LinkKind::embed) {
                writer.write({page.url, found.targets[link.target], link.text, link.rel,
                              kinds.at(std::to_underlying(link.kind))});
            }
        }
    });
}

void export_sites(Workspace& workspace, RowWriter& writer) {
    writer.begin({"site", "state", "reason", "pages", "queued", "bytes", "gap_seconds"});
    for (const SiteRow& site : load_sites(workspace.database())) {
        writer.write({site.name, state_of(site), text_or_null(site.reason), number(site.pages),
                      number(site.queued), number(site.bytes.count), to_seconds(site.gap)});
    }
}

void export_requests(Workspace& workspace, RowWriter& writer) {
    writer.begin({"url", "method", "status", "address", "started_at", "ended_at", "bytes", "error",
                  "purpose", "referrer"});
    each_request(workspace.database(), [&](const RequestRow& request) {
        writer.write({request.url, request.method, number(request.status),
                      text_or_null(request.address), request.started_at, request.ended_at,
                      number(request.bytes.count), text_or_null(request.error), request.purpose,
                      text_or_null(request.referrer)});
    });
}

}  // namespace amble
