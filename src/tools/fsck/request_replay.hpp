#pragma once

#include <vector>

#include "engine/loop/run_context.hpp"
#include "tools/fsck/exchange.hpp"

namespace amble::fsck {

/// Writes the request log again, and works out the waits that each site is still owed.
class RequestReplay {
public:
    explicit RequestReplay(RunContext& run) : run_(run), database_(run.database()) {}

    /// Also sets the reply's site.
    void take(Exchange& exchange);
    /// Call it after `Sites::save`, which would undo it.
    void save_paces();

    std::uint64_t count() const { return count_; }

private:
    void note_pace(const Exchange& exchange, const Outcome& outcome);

    RunContext& run_;
    sql::Database& database_;
    /// By site.
    std::vector<PaceMemory> paces_;
    std::uint64_t count_ = 0;
};

}  // namespace amble::fsck
