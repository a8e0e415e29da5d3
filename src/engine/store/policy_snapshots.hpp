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

void save_policy_snapshots(sql::Database& database, RunId run, const PerSite<SiteSettings>& sites);
/// Nothing if the run recorded none.
std::optional<PerSite<PolicySnapshot>> load_policy_snapshots(sql::Database& database, RunId run);

}  // namespace amble
