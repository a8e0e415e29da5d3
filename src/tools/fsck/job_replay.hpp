#pragma once

#include <memory>

#include "engine/loop/engine.hpp"
#include "tools/fsck/exchange.hpp"
#include "tools/fsck/fsck.hpp"

namespace amble::fsck {

/// Writes the rows that a job made of its replies. The engine is never run: it is there for the
/// job's own code, which thus reads the replies as it did the first time.
class JobReplay {
public:
    virtual ~JobReplay() = default;

    virtual void take(Exchange& exchange) = 0;
    virtual void finish(Repair& repair) = 0;
};

// A file each. The workspace has its start URLs already, and the arguments outlive the replay.
std::unique_ptr<JobReplay> crawl_replay(Engine& engine, Catalog& catalog, const Config& flags);
std::unique_ptr<JobReplay> watch_replay(Engine& engine, Catalog& catalog);
std::unique_ptr<JobReplay> audit_replay(Engine& engine, Catalog& catalog);

}  // namespace amble::fsck
