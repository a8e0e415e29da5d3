#pragma once

#include <string>
#include <vector>

#include "base/file.hpp"
#include "engine/gate/exclusion_list.hpp"

namespace amble::purge {

struct Purged {
    std::uint64_t pages = 0;
    std::uint64_t responses = 0;
    /// Reports, indexes and packages that were made from them, and are gone too.
    std::vector<std::string> reports;
    std::vector<std::string> warnings;
};

/// Deletes from a workspace whatever it has stored of the URLs that `exclusions` forbid. The log of
/// requests stays, since it answers for what was done. Throws `Failure`, as for a job that is
/// running; a purge that was cut short is finished by the next.
Purged purge(const Path& folder, const ExclusionList& exclusions);

}  // namespace amble::purge
