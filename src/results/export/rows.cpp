#include "results/export/rows.hpp"

#include <utility>

#include "engine/store/packed_links.hpp"

namespace amble {
namespace {

std::string_view state_of(const SiteRow& site) {
    if (!site.reason.empty()) {
        return "left";
    }
    return site.queued > 0 ? "queued" : "done";
}

}  // namespace

std::vector<Cell> cells_of_page(const PageRow& page) {
    return {page.url,
            number(page.status),
            text_or_null(page.error),
            text_or_null(page.content_type),
            text_or_null(page.title),
            page.truncated,
            page.fetched_at,
            page.depth == PageRow::no_depth ? Cell(nullptr) : number(page.depth),
            text_or_null(page.redirect_to)};
}

void add_preference_cells(const PageRow& page, std::vector<std::string>& names,
                          std::vector<Cell>& row) {
    const std::vector<std::string_view> preferences = page.preferences.names();
    names.assign(preferences.begin(), preferences.end());
    row.emplace_back(names);
    row.emplace_back(page.withheld);
}

std::vector<Cell> cells_of_asset(const PageRow& file) {
    return {file.url,
            number(file.status),
            text_or_null(file.error),
            text_or_null(file.content_type),
            file.truncated,
            file.fetched_at,
            text_or_null(file.redirect_to)};
}

void write_link_rows(std::string_view page_url, std::string_view packed, RowWriter& writer) {
    constexpr auto kinds = std::to_array<std::string_view>({"anchor", "frame", "refresh"});
    const UnpackedLinks found = unpack_links(packed);
    for (const html::Link& link : found.links) {
        if (link.kind != html::LinkKind::embed) {
            writer.write({page_url, found.targets[link.target], link.text, link.rel,
                          kinds.at(std::to_underlying(link.kind))});
        }
    }
}

std::vector<Cell> cells_of_site(const SiteRow& site) {
    return {site.name,           state_of(site),      text_or_null(site.reason),
            number(site.pages),  number(site.queued), number(site.bytes.count),
            to_seconds(site.gap)};
}

std::vector<Cell> cells_of_request(const RequestRow& request) {
    return {request.url,
            request.method,
            number(request.status),
            text_or_null(request.address),
            request.started_at,
            request.ended_at,
            number(request.bytes.count),
            text_or_null(request.error),
            request.purpose,
            text_or_null(request.referrer)};
}

}  // namespace amble
