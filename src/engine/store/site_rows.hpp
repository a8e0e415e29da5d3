#pragma once

#include <string>
#include <vector>

#include "engine/gate/pace.hpp"
#include "engine/store/sqlite.hpp"

namespace amble {

struct SiteRow {
    std::string name;
    /// Why the latest run left it, or empty.
    std::string reason;
    std::uint64_t pages = 0;
    std::uint64_t queued = 0;
    Bytes bytes;
    Duration gap{};
    PaceMemory pace;
};

/// Indexed by `SiteId`.
std::vector<SiteRow> load_sites(sql::Database& database);
void save_site(sql::Database& database, SiteId id, const SiteRow& site);

}  // namespace amble
