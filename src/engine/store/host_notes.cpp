#include "engine/store/host_notes.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace amble {

bool may_be_a_credential(const Header& header) {
    const std::string name = lowercase(header.name);
    return name != "accept" && name != "accept-language" && name != "accept-encoding" &&
           name != "cache-control" && name != "dnt" && name != "sec-gpc";
}

const sql::Table<MissingHost> missing_hosts_table("missing_hosts",
                                                  [](sql::Columns& column, MissingHost& row) {
                                                      column("host", row.host);
                                                      column("noticed_at", row.noticed_at);
                                                  });

void note_host_missing(sql::Database& database, std::string_view host, Time now) {
    missing_hosts_table.save(database, {std::string(host), now});
}

void note_host_found(sql::Database& database, std::string_view host) {
    database.run("DELETE FROM missing_hosts WHERE host = ?", host);
}

StringMap<Time> load_missing_hosts(sql::Connection& database) {
    StringMap<Time> hosts;
    missing_hosts_table.each(
        database, "SELECT {columns} FROM amble.missing_hosts",
        [&](const MissingHost& row) { hosts.emplace(row.host, row.noticed_at); });
    return hosts;
}

void note_credentialed_hosts(sql::Database& database, const StringMap<Secrets>& secrets) {
    for (const auto& [host, own] : secrets) {
        if (own.login || std::ranges::any_of(own.headers, may_be_a_credential)) {
            note_credentialed_host(database, host);
        }
    }
}

void note_credentialed_host(sql::Database& database, std::string_view host) {
    database.run("INSERT OR IGNORE INTO credentialed_hosts VALUES (?)", host);
}

StringSet load_credentialed_hosts(sql::Database& database) {
    const auto hosts = database.list<std::string>("SELECT host FROM credentialed_hosts");
    return {hosts.begin(), hosts.end()};
}

}  // namespace amble
