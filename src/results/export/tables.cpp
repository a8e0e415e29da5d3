#include "results/export/tables.hpp"

#include "engine/store/good_copies.hpp"
#include "engine/store/packed_links.hpp"
#include "engine/store/page_queries.hpp"
#include "engine/store/request_log.hpp"
#include "engine/store/site_rows.hpp"
#include "formats/html/media_type.hpp"

namespace amble {
namespace {

using Names = std::vector<std::string_view>;

/// Pages or assets. A cluster's rows end with where the copy that counts is archived.
void write_located(sql::Connection& database, bool assets, Names names, RowWriter& writer,
                   const std::function<std::vector<Cell>(const PageRow&)>& cells_of) {
    if (database.is_cluster()) {
        names.insert(names.end(),
                     {"machine", "workspace", "warc_file", "warc_offset", "warc_length"});
    }
    writer.begin(std::move(names));
    const auto count_of = [](std::optional<Bytes> bytes) {
        return bytes ? number(bytes->count) : Cell(nullptr);
    };
    each_located_page(database, assets, [&](const LocatedPage& found) {
        std::vector<Cell> row = cells_of(found.page);
        if (database.is_cluster()) {
            row.insert(row.end(),
                       {text_or_null(found.machine), text_or_null(found.folder),
                        text_or_null(found.file), count_of(found.offset), count_of(found.size)});
        }
        writer.write(row);
    });
}

std::string_view kind_of_asset(const PageRow& file) {
    const std::string& type = file.content_type;
    if (type.starts_with("image/")) {
        return "image";
    }
    if (type.starts_with("audio/") || type.starts_with("video/")) {
        return "media";
    }
    if (type == "text/css") {
        return "style";
    }
    if (type.ends_with("script") || type.contains("font")) {
        return type.contains("font") ? "font" : "script";
    }
    if (file.was_served() && html::is_html_type(type)) {
        return "frame";
    }
    return file.is_linked || type == "application/pdf" ? "document" : "other";
}

std::string_view state_of(const SiteRow& site) {
    if (!site.reason.empty()) {
        return "left";
    }
    return site.queued > 0 ? "queued" : "done";
}

}  // namespace

void export_pages_with(const MorePageColumns& more, sql::Connection& database,
                       const ExportOptions& options, RowWriter& writer) {
    Names names(page_columns.begin(), page_columns.end());
    names.insert(names.end(), more.names.begin(), more.names.end());
    if (options.text_from) {
        names.insert(names.end(), {"language", "text", "text_fetched_at"});
    }
    std::optional<PageText> found;
    std::string language;
    write_located(database, false, names, writer, [&](const PageRow& page) {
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
        if (Workspace* workspace = options.text_from) {
            const PageRow copy = best_copy(workspace->database(), page);
            found = or_throw(read_page_text(*workspace, copy, options.text_part));
            language = found ? found->language() : "";
            row.insert(row.end(), {text_or_null(language), found ? Cell(found->text) : nullptr,
                                   found ? Cell(copy.fetched_at) : nullptr});
        }
        return row;
    });
}

void export_pages(sql::Connection& database, const ExportOptions& options, RowWriter& writer) {
    export_pages_with({}, database, options, writer);
}

void export_crawled_pages(sql::Connection& database, const ExportOptions& options,
                          RowWriter& writer) {
    std::vector<std::string> preferences;
    const auto fill = [&](const PageRow& page, std::vector<Cell>& row) {
        const Names names = page.preferences.names();
        preferences.assign(names.begin(), names.end());
        row.insert(row.end(), {preferences, page.withheld});
    };
    export_pages_with({{"wishes", "withheld"}, fill}, database, options, writer);
}

void export_assets(sql::Connection& database, const ExportOptions& /*options*/, RowWriter& writer) {
    write_located(database, true,
                  {"url", "status", "error", "content_type", "truncated", "fetched_at",
                   "redirect_to", "kind", "bytes"},
                  writer, [](const PageRow& file) -> std::vector<Cell> {
                      return {file.url,
                              number(file.status),
                              text_or_null(file.error),
                              text_or_null(file.content_type),
                              file.truncated,
                              file.fetched_at,
                              text_or_null(file.redirect_to),
                              kind_of_asset(file),
                              file.bytes ? number(file.bytes->count) : Cell(nullptr)};
                  });
}

void export_links(sql::Connection& database, const ExportOptions& /*options*/, RowWriter& writer) {
    constexpr auto kinds =
        std::to_array<std::string_view>({"anchor", "frame", "refresh", "embed", "link"});
    writer.begin({"from", "to", "text", "rel", "kind"});
    each_linking_page(database, [&](const LinkingPage& page) {
        const UnpackedLinks found = unpack_links(page.packed);
        for (const html::Link& link : found.links) {
            if (link.kind != html::LinkKind::embed) {
                writer.write({page.url, found.targets[link.target], link.text, link.rel,
                              kinds.at(std::to_underlying(link.kind))});
            }
        }
    });
}

void export_sites(sql::Connection& database, const ExportOptions& /*options*/, RowWriter& writer) {
    writer.begin({"site", "state", "reason", "pages", "queued", "bytes", "gap_seconds"});
    for (const SiteRow& site : load_sites(database)) {
        writer.write({site.name, state_of(site), text_or_null(site.reason), number(site.pages),
                      number(site.queued), number(site.bytes.count), to_seconds(site.gap)});
    }
}

void export_requests(sql::Connection& database, const ExportOptions& /*options*/,
                     RowWriter& writer) {
    Names names{"url",      "method", "status", "address", "started_at",
                "ended_at", "bytes",  "error",  "purpose", "referrer"};
    if (database.is_cluster()) {
        names.insert(names.end(), {"worker", "machine"});
    }
    writer.begin(names);
    each_request(database, [&](const RequestRow& request) {
        std::vector<Cell> row{request.url,
                              request.method,
                              number(request.status),
                              text_or_null(request.address),
                              request.started_at,
                              request.ended_at,
                              number(request.bytes.count),
                              text_or_null(request.error),
                              request.purpose,
                              text_or_null(request.referrer)};
        if (database.is_cluster()) {
            row.insert(row.end(), {number(request.run.value), text_or_null(request.machine)});
        }
        writer.write(row);
    });
}

}  // namespace amble
