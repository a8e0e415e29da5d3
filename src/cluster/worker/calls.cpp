#include "cluster/worker/calls.hpp"

#include <unordered_map>

namespace amble::cluster {
namespace {

void add_recent_bytes(pg::Connection& connection, std::vector<PermitGrant>& grants) {
    std::vector<PermitKey> keys;
    std::unordered_map<PermitKey, PaceHandover*> paces;
    for (PermitGrant& grant : grants) {
        if (grant.pace.memory.last_end != Time()) {
            keys.push_back(grant.key);
            paces[grant.key] = &grant.pace;
        }
    }
    if (keys.empty()) {
        return;
    }
    // The cap counts in slots of five minutes, so a minute at a time loses little.
    pg::Rows rows = connection.query(
        "SELECT site, max(ended_at), sum(bytes)::bigint FROM amble.requests "
        "WHERE site = ANY ($1::bigint[]) AND ended_at > now() - interval '1 hour' "
        "GROUP BY site, date_trunc('minute', ended_at) ORDER BY 2",
        keys);
    while (rows.next()) {
        paces.at(rows.get<PermitKey>(0))
            ->received.emplace_back(rows.get<Time>(1), rows.get<Bytes>(2));
    }
}

}  // namespace

ClusterState poll_cluster(pg::Connection& connection, WorkerId me, std::vector<SiteKey>& noticed) {
    pg::Rows row = connection.query(
        "SELECT amble.take_notices($1), loads, place, free_sites, pages - own_pages, recalled, "
        "last_host, any_expired, is_done, EXISTS (SELECT FROM amble.live_workers WHERE id = $1) "
        "FROM amble.standing($1)",
        me);
    row.next();
    ClusterState state;
    bool is_live = false;
    row.read(noticed, state.loads.of_workers, state.loads.place, state.loads.free,
             state.others_pages, state.recalled, state.last_host, state.any_expired, state.is_done,
             is_live);
    if (!is_live || state.loads.place >= state.loads.of_workers.size()) {
        state.loads = {};
    }
    return state;
}

std::vector<SiteKey> claim_sites(pg::Connection& connection, WorkerId me,
                                 std::int64_t at_new_addresses, std::int64_t most) {
    return connection.value<std::vector<SiteKey>>("SELECT amble.claim($1, $2, $3)", me,
                                                  at_new_addresses, most);
}

std::vector<ClaimedSite> load_claimed(pg::Connection& connection, WorkerId me,
                                      const std::vector<SiteKey>& sites) {
    std::vector<ClaimedSite> claimed;
    pg::Rows rows = connection.query(
        "SELECT fence, name, reason, pages, bytes, address, is_left FROM amble.sites "
        "WHERE id = ANY ($2::bigint[]) AND last_holder = $1",
        me, sites);
    while (rows.next()) {
        ClaimedSite& site = claimed.emplace_back();
        rows.read(site.fence, site.row.name, site.row.reason, site.row.pages, site.row.bytes,
                  site.address, site.is_left);
    }
    return claimed;
}

std::vector<PermitGrant> ask_permits(pg::Connection& connection, WorkerId me,
                                     const std::vector<PermitKey>& permits, bool with_bytes) {
    std::vector<PermitGrant> grants;
    pg::Rows rows = connection.query(
        "SELECT id, greatest(last_end, (SELECT reopens_at FROM amble.job)), not_before, "
        "crawl_delay, back_off, failures, bot_checks, "
        "last_end >= (SELECT shift_began FROM amble.job) FROM amble.ask_permits($1, $2)",
        me, permits);
    while (rows.next()) {
        PermitGrant& grant = grants.emplace_back();
        PaceMemory& memory = grant.pace.memory;
        rows.read(grant.key, memory.last_end, memory.not_before, memory.crawl_delay,
                  memory.back_off, grant.pace.failures, grant.pace.bot_checks,
                  grant.pace.keeps_crawl_delay);
    }
    if (with_bytes) {
        add_recent_bytes(connection, grants);
    }
    return grants;
}

}  // namespace amble::cluster
