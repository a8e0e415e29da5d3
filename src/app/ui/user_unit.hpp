#pragma once

#include "base/file.hpp"

// A systemd user unit that starts a watch's daemon again after a restart of the machine. It is
// enabled as `systemctl --user enable` would, by a link, so the app runs no program for it.
namespace amble::ui {

bool has_user_unit(const Path& workspace);
/// With the settings of the workspace's last run. Throws `Failure` if it cannot repeat them.
void write_user_unit(const Path& workspace);
void remove_user_unit(const Path& workspace);

}  // namespace amble::ui
