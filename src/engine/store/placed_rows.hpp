#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "engine/store/page_rows.hpp"

// The rows of all tables that point into the archives. A new such table must be added here.
namespace amble {

/// A row that points at a record. The views last for one visit.
struct PlacedRow {
    ArchivePlace place;
    std::string_view url;
    /// Of the payload, or empty if the row does not say.
    std::string_view digest;
    /// It is of the request log, so the record is of its own URL.
    bool is_request = false;
};

void each_placed_row(sql::Database& database, const std::function<void(const PlacedRow&)>& visit);

/// The URLs of archived bodies for which `pages` has no row.
std::vector<std::string> bodies_without_a_page(sql::Database& database);

/// Makes every row do without the records that are lost. Gives the pages that had one of them.
std::vector<PageId> forget_records(sql::Database& database,
                                   const std::function<bool(const ArchivePlace&)>& is_lost);

}  // namespace amble
