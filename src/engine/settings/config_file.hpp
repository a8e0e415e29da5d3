#pragma once

#include <optional>

#include "base/file.hpp"
#include "engine/settings/config.hpp"

namespace amble {

/// Reads a TOML file, or throws `Failure` with the file, line and remedy. One file may serve
/// several jobs, so keys that are only among `other_jobs` are passed over.
Layer read_config_file(const Path& path, const OptionGroups& options,
                       const OptionGroups& other_jobs = {});

/// $XDG_CONFIG_HOME/amble/config.toml, if there is such a file.
std::optional<Path> user_config_file();

}  // namespace amble
