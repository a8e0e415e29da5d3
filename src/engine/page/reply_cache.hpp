#pragma once

#include <unordered_map>
#include <vector>

#include "engine/loop/scheduler.hpp"
#include "engine/page/cache_entry.hpp"

namespace amble {

/// Fetches each URL once a run, for the job and the browser alike. A later request joins the
/// one that is under way, or is served from the archive, so no body stays in memory.
class ReplyCache {
public:
    /// `earlier_runs` may be null.
    ReplyCache(Scheduler& scheduler, Archives& archives, CacheStore* earlier_runs)
        : scheduler_(scheduler), archives_(archives), earlier_runs_(earlier_runs) {}

    /// Whether it would be served without asking the site.
    bool has(const CacheRequest& wanted);
    /// `CacheRequest::done` is called once, perhaps from within this call, unless the run ends
    /// first.
    void get(CacheRequest wanted);

    /// By host.
    const StringMap<TlsDetails>& handshakes() const { return handshakes_; }

private:
    class Fetch;

    static CacheKey key_for(const CacheRequest& wanted);
    const CacheEntry* entry_for(const CacheRequest& wanted) const;
    void take_over_earlier_answer(const CacheRequest& wanted);
    std::optional<Download> recall(const Url& url, const CacheEntry& entry);
    void send(Request request, std::vector<CacheRequest> waiting, int earlier_tries);
    void deliver(std::vector<CacheRequest> waiting, const DownloadResult& result);

    Scheduler& scheduler_;
    Archives& archives_;
    CacheStore* earlier_runs_;
    std::unordered_map<CacheKey, CacheEntry> entries_;
    /// The engine owns them.
    std::unordered_map<CacheKey, Fetch*> under_way_;
    StringMap<TlsDetails> handshakes_;
};

}  // namespace amble
