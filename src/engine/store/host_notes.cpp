#include "engine/store/host_notes.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace amble {

bool may_be_a_credential(const Header& header) {
    const std::string name = lowercase(header.name);
    return name != "accept" && name != "accept-language" && name != "accept-encoding" &&
           name != "cache-control" && name != "dnt" && name != "sec-gpc";
}

void note_host_missing(sql::Database& database, std::string_view host, Time now) {
    database.run("INSERT OR REPLACE INTO missing_hosts VALUES (?, ?)", host, now);
}

void note_host_found(sql::Database& database, std::string_view host) {
    database.run("DELETE FROM missing_hosts WHERE host = ?", host);
}

StringMap<Time> load_missing_hosts(sql::Database& database) {
    StringMap<Time> hosts;
    for (auto rows = database.query("SELECT host, noticed_at FROM missing_hosts"); rows.next();) {
        hosts.emplace(rows.get<std::string>(0), rows.get<Time>(1));
    }
    return hosts;
}

void note_credentialed_hosts(sql::Database& database, const StringMap<Secrets>& secrets) {
    for (const auto& [host, own] : secrets) {
        if (std::ranges::any_of(own.headers, may_be_a_credential)) {
            database.run("INSERT OR IGNORE INTO credentialed_hosts VALUES (?)", host);
        }
    }
}

StringSet load_credentialed_hosts(sql::Database& database) {
    StringSet hosts;
    for (auto rows = database.query("SELECT host FROM credentialed_hosts"); rows.next();) {
        hosts.insert(rows.get<std::string>(0));
    }
    return hosts;
}

}  // namespace amble
