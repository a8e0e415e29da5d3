#pragma once

#include "engine/loop/engine.hpp"
#include "jobs/audit/audit_settings.hpp"
#include "jobs/audit/receipt.hpp"

namespace amble::audit {

/// Keeps an audit's answers until it is finished, so that a run which goes on with it asks the
/// site for none of them again. Methods throw `Failure`.
class Resumption {
public:
    /// Forgets the answers if they are stale, were asked for in another way, or are not wanted.
    Resumption(Engine& engine, const AuditSettings& settings);

    /// An answer from an earlier run of this audit.
    std::optional<Receipt> find(DownloadKey key) const;
    /// Does nothing if it is better asked for again.
    void keep(DownloadKey key, const Receipt& receipt, std::optional<int> status);
    /// The next audit starts afresh.
    void finish();

private:
    Workspace& workspace_;
    Time started_at_;
};

/// Ends the last audit's back-off, unless this run goes on with it. Call it before making the
/// engine.
void settle_last_audit(Workspace& workspace);

}  // namespace amble::audit
