#pragma once

#include "engine/store/site_keys.hpp"

namespace amble::cluster {

using amble::site_key;
using amble::SiteKey;

using JobId = Id<struct JobTag, std::int64_t>;
using WorkspaceId = Id<struct WorkspaceTag, std::int64_t>;
/// One lease of one process.
using WorkerId = Id<struct WorkerTag, std::int64_t>;
using ArchiveKey = Id<struct ArchiveKeyTag, std::int64_t>;
/// A fencing token: it rises each time that a site gets a new owner.
using Fence = Id<struct FenceTag, std::int64_t>;

/// Positive, and far enough from overflowing that a file's number can be added to it.
std::int64_t random_id();

}  // namespace amble::cluster
