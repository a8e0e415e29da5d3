#pragma once

#include <span>

#include "base/file.hpp"
#include "cluster/control/orders.hpp"
#include "cluster/schema/ids.hpp"
#include "engine/gate/exclusion_list.hpp"

// What all of a cluster's workers stay off: its own list, and the list of each worker's user.
namespace amble::cluster {

/// All of them, with the strictest entry for each host.
ExclusionList load_exclusions(sql::Connection& connection);

/// Puts these on the cluster's own list, in place of any there for the same hosts.
OrdersVersion add_exclusions(pg::Connection& connection, const ExclusionList& added);
/// Takes these off the cluster's own list, and off what workers that have ended left of theirs.
OrdersVersion lift_exclusions(pg::Connection& connection, std::span<const std::string> hosts);

/// The running workers whose user's own list has exactly this host, as "machine:folder".
std::vector<std::string> workers_that_exclude(pg::Connection& connection, std::string_view host);

/// Makes a worker's own list, which it read from `file`, hold for all.
void publish_exclusions(pg::Connection& connection, WorkspaceId workspace, const Path& file,
                        const ExclusionList& list);

}  // namespace amble::cluster
