#pragma once

#include <array>

#include "engine/store/page_rows.hpp"
#include "engine/store/request_log.hpp"
#include "engine/store/site_rows.hpp"
#include "results/export/row_writer.hpp"

// The fields of the tables that every job has, wherever their rows come from. They are part of the
// interface. A cell's text lasts as long as the row that it was made from.
namespace amble {

constexpr auto page_columns =
    std::to_array<std::string_view>({"url", "status", "error", "content_type", "title", "truncated",
                                     "fetched_at", "depth", "redirect_to"});
std::vector<Cell> cells_of_page(const PageRow& page);

/// What a crawl adds to those.
constexpr auto preference_columns = std::to_array<std::string_view>({"wishes", "withheld"});
/// `names` holds the cells' text.
void add_preference_cells(const PageRow& page, std::vector<std::string>& names,
                          std::vector<Cell>& row);

constexpr auto asset_columns = std::to_array<std::string_view>(
    {"url", "status", "error", "content_type", "truncated", "fetched_at", "redirect_to"});
std::vector<Cell> cells_of_asset(const PageRow& file);

constexpr auto link_columns =
    std::to_array<std::string_view>({"from", "to", "text", "rel", "kind"});
/// `packed` comes from `pack_links`.
void write_link_rows(std::string_view page_url, std::string_view packed, RowWriter& writer);

constexpr auto site_columns = std::to_array<std::string_view>(
    {"site", "state", "reason", "pages", "queued", "bytes", "gap_seconds"});
std::vector<Cell> cells_of_site(const SiteRow& site);

constexpr auto request_columns =
    std::to_array<std::string_view>({"url", "method", "status", "address", "started_at", "ended_at",
                                     "bytes", "error", "purpose", "referrer"});
std::vector<Cell> cells_of_request(const RequestRow& request);

/// For `RowWriter::begin`.
template <class... Lists>
std::vector<std::string_view> joined_columns(const Lists&... lists) {
    std::vector<std::string_view> names;
    (names.insert(names.end(), lists.begin(), lists.end()), ...);
    return names;
}

}  // namespace amble
