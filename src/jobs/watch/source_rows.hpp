#pragma once

#include <optional>
#include <string>

#include "engine/store/sqlite.hpp"
#include "jobs/watch/digest/digest.hpp"
#include "jobs/watch/ids.hpp"
#include "jobs/watch/page_filter.hpp"

namespace amble::watch {

/// A watched site, as its last whole listing left it.
struct SourceRow {
    SourceId id;
    std::string chosen_lists;
    std::vector<PageFilter::Rule> filter_rules;
    /// The first visit that found a list of its pages.
    std::optional<VisitId> baseline_visit;
};

/// Without the column `name`.
extern const sql::Table<SourceRow> sources_table;

/// Adds the row if there is none.
SourceRow open_source(sql::Database& database, std::string_view name);
std::string name_of_source(sql::Database& database, SourceId source);
void save_source(sql::Database& database, const SourceRow& source);
std::vector<PageFilter::Rule> load_filter_rules(sql::Database& database, SourceId source);

}  // namespace amble::watch
