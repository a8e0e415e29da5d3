#pragma once

#include "engine/settings/settings.hpp"
#include "engine/store/sqlite.hpp"

// What a workspace remembers about single hosts.
namespace amble {

/// A name that DNS said does not exist.
struct MissingHost {
    std::string host;
    Time noticed_at;
};

extern const sql::Table<MissingHost> missing_hosts_table;

void note_host_missing(sql::Database& database, std::string_view host, Time now);
void note_host_found(sql::Database& database, std::string_view host);
/// With when each was last found missing.
StringMap<Time> load_missing_hosts(sql::Connection& database);

/// Any header of the user's counts as a credential, except a few that are known to be none.
void note_credentialed_hosts(sql::Database& database, const StringMap<Secrets>& secrets);
void note_credentialed_host(sql::Database& database, std::string_view host);
StringSet load_credentialed_hosts(sql::Database& database);
bool may_be_a_credential(const Header& header);

}  // namespace amble
