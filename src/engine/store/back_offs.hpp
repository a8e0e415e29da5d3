#pragma once

#include "engine/store/workspace.hpp"

namespace amble {

/// For a new audit or visit, before its engine is made: each doubled gap is kept just once more.
inline void end_back_offs(Workspace& workspace) {
    workspace.database().run(
        "UPDATE sites SET not_before = max(not_before, last_end + back_off), back_off = 0 "
        "WHERE back_off > 0");
}

}  // namespace amble
