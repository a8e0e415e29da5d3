#pragma once

#include "base/file.hpp"

namespace amble {

/// Empty for a user who has none.
Path home_folder();

// Neither of these need exist. Both throw `Failure` if they need a home and the user has none.

/// $XDG_CONFIG_HOME/amble
Path user_config_folder();
/// $XDG_STATE_HOME/amble
Path user_state_folder();

}  // namespace amble
