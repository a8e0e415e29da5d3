#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/loop/run_context.hpp"
#include "jobs/replay/exchange.hpp"
#include "jobs/replay/salvage.hpp"

namespace amble {

/// What a repair tells the user, a line each.
struct RepairNotes {
    std::vector<std::string> done;
    std::vector<std::string> not_recovered;
};

/// What a replay starts from. The references outlive it.
struct ReplayContext {
    /// Its workspace is the new database, which has the start URLs and the archives already.
    RunContext& run;
    /// Those of the latest run, as far as the archives note them.
    const Config& flags;
    /// The latest visit or audit that asked for a page.
    std::int64_t last_round = 0;
    /// The archives name only the first of the start URLs.
    bool lacks_seeds = false;
};

/// A job's part in `amble fsck --repair`: it puts archived replies through the job's own recording
/// step, and so writes the job's rows again.
class JobReplay {
public:
    virtual ~JobReplay() = default;

    /// Run by run, in the order archived; but a run's sitemaps come first.
    virtual void take(Exchange& exchange) = 0;
    /// After the last exchange. `old` has what is undamaged in the old database.
    virtual void finish(Salvage& old, RepairNotes& repair) = 0;
};

}  // namespace amble
