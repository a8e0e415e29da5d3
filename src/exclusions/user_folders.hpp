#pragma once

#include "base/file.hpp"

// Neither folder need exist. Both throw `Failure` for a user who has no home.
namespace amble {

/// $XDG_CONFIG_HOME/amble
Path user_config_folder();
/// $XDG_STATE_HOME/amble
Path user_state_folder();

}  // namespace amble
