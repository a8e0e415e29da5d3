#pragma once

#include "engine/store/page_rows.hpp"

// A request that fails says nothing about the page, so what was known of it before stays in use.
namespace amble {

/// Call it after `save_page`, which forgets the page's copy.
void save_good_copy(sql::Database& database, const PageRow& copy);

/// What the page was before its latest request failed, if that was kept.
std::optional<PageRow> find_good_copy(sql::Database& database, const PageRow& latest);

/// The good copy if there is one, and otherwise `latest`.
PageRow best_copy(sql::Database& database, PageRow latest);

/// As `each_page`, but with the good copy of a page that has one.
void each_best_copy(sql::Database& database, const std::function<void(const PageRow&)>& visit);

}  // namespace amble
