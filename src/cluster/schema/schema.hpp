#pragma once

#include <span>
#include <string_view>

#include "cluster/pg/connection.hpp"

namespace amble::cluster {

/// The script for each version of a cluster's schema, from 1. Those before the baseline are empty.
/// A script that was released never changes: a new version is a new script.
std::span<const std::string_view> migrations();

/// 0 for a database that amble has not used. Refuses a version that it has no script for, and a
/// schema `amble` that is not amble's.
std::size_t checked_version(pg::Connection& connection,
                            std::span<const std::string_view> scripts = migrations());

/// Runs the scripts that the database has not had, all or none. Any number of processes may call it
/// at once.
void migrate(pg::Connection& connection, std::span<const std::string_view> scripts = migrations());

/// For a command that reads or steers. Throws `Failure` if the database holds no job.
pg::Connection open_existing(const pg::Address& address, pg::Timeouts timeouts = {});

/// For one that sends batches. It makes the schema if need be.
pg::Connection open_session(const pg::Address& address, Duration lease, pg::Timeouts timeouts = {});

}  // namespace amble::cluster
