#include "cluster/schema/database.hpp"

#include <fmt/core.h>

#include "cluster/schema/job.hpp"

namespace amble::cluster {

Member::Member(const pg::Address& address, std::int64_t number, Duration patience)
    : id{number}, connection(open_session(address, patience)) {
    connection.query(
        "INSERT INTO amble.workers (id, workspace, pid, version, settings, lease, expires_at) "
        "VALUES ($1, $1, 0, '', '', '1 hour', now() + '1 hour')",
        id);
}

void Member::start(const std::vector<std::string>& sites) {
    Batch batch = next_batch();
    for (const std::string& site : sites) {
        batch.add_name(site);
        batch.add_start(or_throw(Start::parse("http://" + site + "/")), site);
    }
    send(batch);
}

std::size_t Member::claim(int at_new_addresses) {
    const auto got = connection.value<std::vector<SiteKey>>("SELECT amble.claim($1, $2, 1000)", id,
                                                            at_new_addresses);
    connection.each_row(
        "SELECT name, fence FROM amble.sites WHERE id = ANY ($1)",
        [&](const sql::Row& row) { fences_[row.get<std::string>(0)] = row.get<Fence>(1); }, got);
    return got.size();
}

void Member::add_page(Batch& batch, const std::string& site, const std::string& path,
                      std::string_view title) {
    constexpr auto null = std::nullopt;
    const SiteKey key = site_key(site);
    const std::string url = "http://" + site + path;
    batch.add("in_sites", key, fences_[site], null, true, false, null, 1, 0, 0, Duration(), false,
              null);
    batch.add("in_pages", key, key_of(url), 1, url, false, 200, null, null, title, false, Time(), 0,
              null, false, false, false, 0, false, null, null, 0, 0, null, false, null, null, null,
              null, null, null, null, null, null, null, null, null, key, false);
    batch.add("in_requests", id, batch.number, key, "page", "GET", url, null, null, Time(), Time(),
              200, null, null, 0, null, null, null, false, 1, null);
}

std::vector<int> Member::ask_permits(const std::vector<int>& wanted) {
    return connection.value<std::vector<int>>(
        "SELECT array_agg(id ORDER BY id) FROM amble.ask_permits($1, $2)", id, wanted);
}

int Member::ask_room(int wanted) {
    return connection.value<int>("SELECT amble.ask_room($1, $2)", id, wanted);
}

void Member::leave() {
    connection.query("SELECT amble.leave($1)", id);
}

Database::Database() {
    agree_on_job(one.connection, {.kind = "crawl"});
    one.connection.run_script("COMMIT");
}

void Database::expire(const Member& member) const {
    postgres.sql(
        fmt::format("UPDATE amble.workers SET expires_at = now() WHERE id = {}", member.id.value));
}

void Database::lose(const Member& member) const {
    expire(member);
    postgres.sql("SET lock_timeout = '1min'; SELECT amble.end_expired_workers()");
}

}  // namespace amble::cluster
