#pragma once

#include <string>
#include <vector>

#include "support/amble.hpp"

// Disturbs a command at seeded moments, runs it again, and compares the end with that of an
// undisturbed run. tests/support/fault_shim has the faults.
namespace amble::test {

class Scenario {
public:
    virtual ~Scenario() = default;

    /// The same command, in ways that commit at different moments.
    virtual std::vector<Arguments> commands() const = 0;
    /// Called before each round's first run.
    virtual void begin_round() {}
    /// All that must come out the same. `runs` are the round's, and the last was undisturbed.
    virtual Json outcome(const Amble& amble, const std::vector<Finished>& runs) const = 0;

    /// Each round begins with a copy of this one's workspace, if it has any.
    Amble before;
};

/// How many rounds a job gets of each kind: a few, or what AMBLE_CRASH_ROUNDS says.
int crash_rounds();

/// SIGKILL, and a power cut.
void expect_to_survive_kills(Scenario& scenario, int rounds);
/// A full disk, an I/O error, and a write that is torn.
void expect_to_survive_failed_writes(Scenario& scenario, int rounds);

/// The rows of an export in any order, without the fields that tell the time.
Json timeless(Rows rows);

}  // namespace amble::test
