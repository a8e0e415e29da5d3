#include "engine/store/site_keys.hpp"

#include "engine/gate/policy.hpp"
#include "formats/url/domain.hpp"

namespace amble {
namespace {

SiteKeys keys_from(sql::Connection& database, sql::Literal sql, const auto&... values) {
    return database.is_cluster() ? database.list<SiteKey>(sql, values...) : SiteKeys();
}

}  // namespace

SiteKeys possible_sites(std::string_view url_or_host) {
    const std::string_view host = host_in(url_or_host);
    if (host.empty()) {
        return {};
    }
    return {site_key(site_name(SiteUnit::host, host)),
            site_key(site_name(SiteUnit::registrable_domain, host))};
}

SiteKeys sites_within(sql::Connection& database, std::string_view host) {
    constexpr sql::Literal at_address =
        "SELECT unnest($1::bigint[]) UNION "
        "SELECT site FROM amble.requests WHERE address = btrim($2, '[]')";
    constexpr sql::Literal under_name =
        "SELECT unnest($1::bigint[]) UNION "
        "SELECT id FROM amble.sites WHERE right(name, length($2) + 1) = '.' || $2";
    return keys_from(database, is_ip_address(host) ? at_address : under_name, possible_sites(host),
                     site_name(SiteUnit::host, host));
}

SiteKeys with_all_neighbours(sql::Connection& database, const SiteKeys& sites) {
    return keys_from(database,
                     "SELECT unnest($1::bigint[]) UNION SELECT site FROM amble.requests "
                     "WHERE address IN (SELECT address FROM amble.requests WHERE site = ANY ($1))",
                     sites);
}

SiteKeys with_known_neighbours(sql::Connection& database, const SiteKeys& sites) {
    const SiteKeys without_address = keys_from(
        database,
        "SELECT id FROM amble.sites WHERE id = ANY ($1) AND address IS NULL AND bytes > 0", sites);
    if (!without_address.empty()) {
        return with_all_neighbours(database, sites);
    }
    return keys_from(database,
                     "SELECT unnest($1::bigint[]) UNION SELECT id FROM amble.sites "
                     "WHERE address IN (SELECT address FROM amble.sites WHERE id = ANY ($1))",
                     sites);
}

}  // namespace amble
