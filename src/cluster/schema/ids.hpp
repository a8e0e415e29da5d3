#pragma once

#include <cstdint>
#include <string_view>

#include "base/hash.hpp"
#include "base/id.hpp"

namespace amble::cluster {

using JobId = Id<struct JobTag, std::int64_t>;
using WorkspaceId = Id<struct WorkspaceTag, std::int64_t>;
/// One lease of one process.
using WorkerId = Id<struct WorkerTag, std::int64_t>;
/// A site, as all workers know it. A `SiteId` means something in one workspace only.
using SiteKey = Id<struct SiteKeyTag, std::uint64_t>;
using ArchiveKey = Id<struct ArchiveKeyTag, std::int64_t>;
/// Rises each time that a site gets a holder.
using Fence = Id<struct FenceTag, std::int64_t>;

inline SiteKey site_key(std::string_view name) {
    return {hash64(name)};
}

/// Positive, and far enough from overflowing that a file's number can be added to it.
std::int64_t random_id();

}  // namespace amble::cluster
