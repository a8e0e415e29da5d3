#pragma once

#include <string>
#include <vector>

#include "engine/settings/start.hpp"
#include "engine/store/sqlite.hpp"

namespace amble {

/// True if the workspace did not have it yet.
bool save_start(sql::Database& database, const Start& start);
void delete_starts(sql::Database& database);
/// In the order first given.
std::vector<Start> load_starts(sql::Connection& database, std::int64_t most = INT64_MAX);
std::uint64_t count_starts(sql::Connection& database);

/// A host that a start URL led to, or a part of one, such as "example.com/docs/".
void save_landing(sql::Database& database, std::string_view host);
std::vector<std::string> load_landings(sql::Connection& database);

}  // namespace amble
