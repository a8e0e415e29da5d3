#pragma once

#include "engine/gate/policy.hpp"
#include "engine/store/sqlite.hpp"

namespace amble {

/// If the last run paced by hosts and this one paces by domains, or the reverse: moves each queued
/// URL and each page to its new site, which takes over the old one's gap and Retry-After. Call it
/// before the sites are loaded, and before this run's policy is saved.
void regroup_sites(sql::Database& database, SiteUnit unit);

}  // namespace amble
