#pragma once

#include "cluster/read/snapshot.hpp"
#include "tools/why/answer.hpp"

namespace amble::cluster {

/// As `why::answer`, from what all the workers remember.
why::Answer answer(Snapshot& snapshot, const why::Question& question);

}  // namespace amble::cluster
