#pragma once

#include <string>
#include <vector>

#include "engine/settings/start.hpp"
#include "engine/store/sqlite.hpp"

namespace amble {

/// True if the workspace did not have it yet.
bool save_start(sql::Database& database, const Start& start);
/// In the order first given.
std::vector<Start> load_starts(sql::Database& database);

/// A host that a start URL led to.
void save_landing(sql::Database& database, std::string_view host);
std::vector<std::string> load_landings(sql::Database& database);

}  // namespace amble
