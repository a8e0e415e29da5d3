#pragma once

#include "cluster/control/exclusions.hpp"
#include "cluster/read/snapshot.hpp"
#include "tools/why/answer.hpp"

namespace amble::cluster {

/// As `why::answer`, from what all the workers remember.
inline why::Answer answer(Snapshot& snapshot, const why::Question& question) {
    why::JobMemory memory(snapshot.connection(), snapshot.job().type(), question.subject.host,
                          load_exclusions(snapshot.connection()));
    return why::answer(memory, question);
}

}  // namespace amble::cluster
