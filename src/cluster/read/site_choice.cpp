#include "cluster/read/site_choice.hpp"

#include "engine/gate/policy.hpp"
#include "formats/url/domain.hpp"

namespace amble::cluster {

SiteKeys possible_sites(std::string_view host) {
    return {site_key(site_name(SiteUnit::host, host)),
            site_key(site_name(SiteUnit::registrable_domain, host))};
}

SiteKeys sites_within(pg::Connection& connection, std::string_view host) {
    const std::string name = site_name(SiteUnit::host, host);
    if (is_ip_address(host)) {
        return connection.value<SiteKeys>(
            "SELECT ARRAY(SELECT unnest($1::bigint[]) UNION "
            "SELECT site FROM amble.requests WHERE address = btrim($2, '[]'))",
            possible_sites(host), name);
    }
    return connection.value<SiteKeys>(
        "SELECT ARRAY(SELECT unnest($1::bigint[]) UNION "
        "SELECT id FROM amble.sites WHERE right(name, length($2) + 1) = '.' || $2)",
        possible_sites(host), name);
}

SiteKeys with_all_neighbours(pg::Connection& connection, const SiteKeys& sites) {
    return connection.value<SiteKeys>(
        "SELECT ARRAY(SELECT unnest($1::bigint[]) UNION SELECT site FROM amble.requests "
        "WHERE address IN (SELECT address FROM amble.requests WHERE site = ANY ($1)))",
        sites);
}

SiteKeys with_known_neighbours(pg::Connection& connection, const SiteKeys& sites) {
    if (connection.value<bool>("SELECT EXISTS (SELECT FROM amble.sites WHERE id = ANY ($1) "
                               "AND address IS NULL AND bytes > 0)",
                               sites)) {
        return with_all_neighbours(connection, sites);
    }
    return connection.value<SiteKeys>(
        "SELECT ARRAY(SELECT unnest($1::bigint[]) UNION SELECT id FROM amble.sites "
        "WHERE address IN (SELECT address FROM amble.sites WHERE id = ANY ($1)))",
        sites);
}

}  // namespace amble::cluster
