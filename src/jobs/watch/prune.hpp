#pragma once

#include "engine/store/workspace.hpp"

namespace amble::watch {

struct Pruned {
    std::uint64_t visits = 0;
    std::uint64_t versions = 0;
    Bytes archives_before;
    Bytes archives_after;
};

/// Deletes the visits, versions and archive records from before `cutoff`, except the latest visit,
/// each page as it stood at the cutoff, and whatever a later record refers to. A run that spans
/// the cutoff stays whole. It commits, and a crash at any point loses nothing that would be kept.
Pruned prune(Workspace& workspace, Time cutoff);

}  // namespace amble::watch
