#pragma once

#include <string>

#include "engine/loop/run_totals.hpp"

namespace amble {

/// What became of the links that a recheck set out to ask for.
struct RecheckSummary {
    RunTotals run;
    std::uint64_t links = 0;
    std::uint64_t still_dead = 0;
    std::uint64_t alive = 0;
    std::uint64_t moved = 0;
    /// A refusal, an error or silence.
    std::uint64_t unclear = 0;
    /// By the gate.
    std::uint64_t refused = 0;
    std::string first_refusal;
    std::uint64_t lacking_credentials = 0;

    std::uint64_t answered() const { return still_dead + alive + moved + unclear; }
};

std::string to_text(const RecheckSummary& summary);
std::string to_json(const RecheckSummary& summary);

}  // namespace amble
