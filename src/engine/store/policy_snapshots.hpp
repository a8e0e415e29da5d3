#pragma once

#include <string>

#include "engine/settings/settings.hpp"
#include "engine/store/sqlite.hpp"

namespace amble {

/// Who a run said it was, and how it said it would behave.
struct PolicySnapshot {
    std::string name;
    std::string user_agent;
    std::string contact;
    Policy named_policy;
    Policy others_policy;
};

struct PolicyRow {
    /// Empty for all sites.
    std::string host;
    PolicySnapshot snapshot;
};

extern const sql::Table<PolicyRow> policies_table;

void save_policy_snapshots(sql::Database& database, RunId run, const PerSite<SiteSettings>& sites);
/// Nothing if the run recorded none, as when `amble fsck --repair` rebuilt it.
std::optional<PerSite<PolicySnapshot>> load_policy_snapshots(sql::Connection& database, RunId run);
/// Each robots.txt token that the job has gone by.
std::vector<std::string> load_bot_names(sql::Database& database);

}  // namespace amble
