#pragma once

#include "cluster/pg/connection.hpp"
#include "cluster/worker/messages.hpp"

// What a worker asks of the database. The SQL functions are in 006_baseline/3_leases.sql.
namespace amble::cluster {

/// Also gives the worker's sites whose inbox has grown.
ClusterState poll_cluster(pg::Connection& connection, WorkerId me, std::vector<SiteKey>& noticed);

std::vector<SiteKey> claim_sites(pg::Connection& connection, WorkerId me,
                                 std::int64_t at_new_addresses, std::int64_t most);
std::vector<ClaimedSite> load_claimed(pg::Connection& connection, WorkerId me,
                                      const std::vector<SiteKey>& sites);

/// Gives those that the worker has now. `with_bytes` adds what each site has sent within the hour.
std::vector<PermitGrant> ask_permits(pg::Connection& connection, WorkerId me,
                                     const std::vector<PermitKey>& permits, bool with_bytes);

}  // namespace amble::cluster
