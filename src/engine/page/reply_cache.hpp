#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "engine/loop/scheduler.hpp"
#include "engine/page/cache_entry.hpp"
#include "engine/page/variation.hpp"

namespace amble {

/// Fetches each URL once a run, for the job and the browser alike, unless its `Vary` header says
/// that a request would get another reply. A later request joins the one that is under way, or is
/// served from the archive, so no body stays in memory.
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

    /// For a page that is loaded again: the whole answer that comes nearest, even one that was not
    /// to be reused. It never asks the site.
    std::optional<Download> stored(const CacheRequest& wanted);

    /// By host.
    const StringMap<TlsDetails>& handshakes() const { return handshakes_; }

private:
    class Fetch;

    /// Of the first reply for a URL. Other replies have keys of their own.
    struct Variants {
        Variation first;
        int others = 0;
    };

    CacheKey key_for(const CacheRequest& wanted) const;
    void note_variation(CacheKey key, const CacheRequest& wanted, const Request& sent,
                        const ResponseHead& head);
    const CacheEntry* entry_for(const CacheRequest& wanted) const;
    void take_over_earlier_answer(const CacheRequest& wanted);
    std::optional<Download> recall(const Url& url, const CacheEntry& entry);
    void send(CacheKey key, Request request, std::vector<CacheRequest> waiting, int earlier_tries);
    void keep(CacheKey key, const CacheRequest& wanted, const Download& download);
    void deliver(CacheKey key, std::vector<CacheRequest> waiting, const DownloadResult& result);

    Scheduler& scheduler_;
    Archives& archives_;
    CacheStore* earlier_runs_;
    std::unordered_map<CacheKey, CacheEntry> entries_;
    std::unordered_map<CacheKey, Variants> variants_;
    /// Entries whose `Vary` has not been read yet.
    std::unordered_set<CacheKey> of_earlier_runs_;
    /// For `stored`: the entries of a script's POSTs, and of URLs that hold a timestamp.
    std::unordered_map<CacheKey, CacheKey> stand_ins_;
    /// The engine owns them.
    std::unordered_map<CacheKey, Fetch*> under_way_;
    StringMap<TlsDetails> handshakes_;
};

}  // namespace amble
