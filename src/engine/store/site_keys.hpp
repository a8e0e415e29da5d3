#pragma once

#include "base/hash.hpp"
#include "base/sql_table.hpp"

// A cluster's tables are indexed by site, so a question about a URL or a host names its sites.
namespace amble {

/// A site, as all workers of a cluster know it. A `SiteId` means something in one workspace only.
using SiteKey = Id<struct SiteKeyTag, std::uint64_t>;
using SiteKeys = std::vector<SiteKey>;

inline SiteKey site_key(std::string_view name) {
    return {hash64(name)};
}

/// The host of an absolute URL in its normal form, without parsing all of it.
constexpr std::string_view host_in(std::string_view url) {
    const std::size_t start = url.find("//");
    const std::string_view rest = start == std::string_view::npos ? url : url.substr(start + 2);
    return rest.substr(0, rest.starts_with('[') ? rest.find(']') + 1 : rest.find_first_of(":/"));
}

/// The sites that a URL or a host can belong to, since a job's unit is the host or the domain.
SiteKeys possible_sites(std::string_view url_or_host);

// The rest give nothing for a workspace, whose statements need no sites.

/// Those of the host and its subdomains. For an IP address, all that were reached there.
SiteKeys sites_within(sql::Connection& database, std::string_view host);
/// Adds every site that had a request at an address of theirs. It takes a pass over the log.
SiteKeys with_all_neighbours(sql::Connection& database, const SiteKeys& sites);
/// Adds only those that were first found at the same address, if that is known.
SiteKeys with_known_neighbours(sql::Connection& database, const SiteKeys& sites);

}  // namespace amble
