#pragma once

#include <string>

#include "settings/settings.hpp"
#include "store/sqlite.hpp"

namespace amble {

/// Who a run said it was, and how it said it would behave.
struct Promise {
    std::string name;
    std::string user_agent;
    std::string contact;
    Policy named_policy;
    Policy others_policy;
};

void save_promises(sql::Database& database, RunId run, const PerSite<SiteSettings>& sites);
/// Nothing if the run recorded none.
std::optional<PerSite<Promise>> load_promises(sql::Database& database, RunId run);

}  // namespace amble
