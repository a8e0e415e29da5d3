#pragma once

#include <vector>

#include "engine/loop/engine.hpp"
#include "tools/fsck/exchange.hpp"

namespace amble::fsck {

/// Writes the request log again, and works out the waits that each site is still owed.
class RequestReplay {
public:
    explicit RequestReplay(Engine& engine)
        : engine_(engine), database_(engine.workspace().database()) {}

    /// Also sets the reply's site.
    void take(Exchange& exchange);
    /// Call it after the engine's last commit, which would undo it.
    void save_paces();

    std::uint64_t count() const { return count_; }

private:
    void note_pace(const Exchange& exchange, const Outcome& outcome);

    Engine& engine_;
    sql::Database& database_;
    /// By site.
    std::vector<PaceMemory> paces_;
    std::uint64_t count_ = 0;
};

}  // namespace amble::fsck
