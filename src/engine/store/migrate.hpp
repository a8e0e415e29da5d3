#pragma once

#include <span>
#include <string_view>

#include "engine/store/sqlite.hpp"

namespace amble {

/// The script for each format of a workspace's database, from 1. Those before the baseline are
/// empty. A script that was released never changes: a new format is a new script.
std::span<const std::string_view> migrations();

/// The database's format version. Refuses a format that it has no script for, and a file that is
/// not amble's.
std::size_t checked_version(sql::Database& database,
                            std::span<const std::string_view> scripts = migrations());

/// Runs the scripts that the database has not had, all or none.
void migrate(sql::Database& database, std::span<const std::string_view> scripts = migrations());

}  // namespace amble
