#pragma once

#include <string_view>
#include <vector>

#include "cluster/pg/connection.hpp"
#include "cluster/schema/ids.hpp"

// The tables are indexed by site, so a question about a host begins with its sites.
namespace amble::cluster {

using SiteKeys = std::vector<SiteKey>;

/// The sites that a host can belong to, since a job's unit is the host or the domain.
SiteKeys possible_sites(std::string_view host);

/// Those of the host and its subdomains. For an IP address, all that were reached there.
SiteKeys sites_within(pg::Connection& connection, std::string_view host);

/// Adds every site that had a request at an address of theirs. It takes a pass over the log.
SiteKeys with_all_neighbours(pg::Connection& connection, const SiteKeys& sites);
/// Adds only those that were first found at the same address, if that is known.
SiteKeys with_known_neighbours(pg::Connection& connection, const SiteKeys& sites);

}  // namespace amble::cluster
