#pragma once

#include <span>
#include <string_view>

#include "engine/store/sqlite.hpp"

namespace amble {

/// The scripts that build a workspace's database. Its format version is how many have been run.
/// A script that was released never changes: a new format is a new script.
std::span<const std::string_view> migrations();

/// The database's format version. Refuses a newer format, and a file that is not amble's.
std::size_t checked_version(sql::Database& database, std::size_t newest = migrations().size());

/// Runs the scripts that the database has not had, all or none.
void migrate(sql::Database& database, std::span<const std::string_view> scripts = migrations());

}  // namespace amble
