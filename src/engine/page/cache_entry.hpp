#pragma once

#include <memory>
#include <optional>

#include "engine/loop/task.hpp"
#include "engine/page/download.hpp"

namespace amble {

/// Stands for a URL and a variant.
using CacheKey = Id<struct DownloadKeyTag, std::uint64_t>;

/// A download without its head and body, which are in the archive.
struct CacheEntry {
    std::optional<ArchivePlace> place;
    std::unique_ptr<FetchError> error;
    Bytes wire_size;
    std::optional<Duration> first_byte;
    Time fetched_at;
    bool head_only = false;
    bool truncated = false;
    bool is_no_store = false;
    BodyNeed fetched_for = BodyNeed::whole;

    bool meets(BodyNeed need) const { return !head_only || fetched_for >= need; }
};

/// Keeps a cache's entries from one run to the next.
class CacheStore {
public:
    virtual ~CacheStore() = default;

    /// What an earlier run kept, or the job has fetched by itself.
    virtual std::optional<CacheEntry> find(CacheKey key, const CacheRequest& wanted) const = 0;
    /// For a job that records the cache's requests as it does its own: a task that is told of each
    /// step, and whose request is sent in place of this one. Null for none.
    virtual std::unique_ptr<Task> recorder_for(const CacheRequest& /*wanted*/) { return nullptr; }
    /// It may choose not to.
    virtual void keep(CacheKey key, const CacheEntry& entry, const Reply& reply) = 0;
};

}  // namespace amble
