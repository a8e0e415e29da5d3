#pragma once

#include "engine/loop/run_context.hpp"
#include "engine/page/cache_entry.hpp"
#include "jobs/audit/audit_settings.hpp"

namespace amble::audit {

/// Keeps an audit's answers until it is finished, so that a run which goes on with it asks the
/// site for none of them again. Methods throw `Failure`.
class Resumption final : public CacheStore {
public:
    /// Forgets the answers if they are stale, were asked for in another way, or are not wanted.
    Resumption(RunContext& run, const AuditSettings& settings, Time now);

    /// Counts the workspace's audits from 1.
    std::int64_t audit_number() { return workspace_.fact<std::int64_t>("audits"); }

    /// An answer from an earlier run of this audit.
    std::optional<CacheEntry> find(CacheKey key, const CacheRequest& /*wanted*/) const override;
    /// Ignores answers that a later run should request again, such as failures and redirects.
    void keep(CacheKey key, const CacheEntry& entry, const Reply& reply) override;
    /// The next audit starts afresh.
    void finish();

private:
    Workspace& workspace_;
    Time started_at_;
};

/// Ends the last audit's back-off, unless this run resumes it. Call it before making the
/// run.
void settle_last_audit(Workspace& workspace);

}  // namespace amble::audit
