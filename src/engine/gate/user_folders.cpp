#include "engine/gate/user_folders.hpp"

#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace amble {
namespace {

/// The XDG specification says to ignore a relative path.
Path absolute_path_in(const char* variable) {
    const char* value = secure_getenv(variable);
    return value && Path(value).is_absolute() ? value : "";
}

Path xdg_folder(const char* variable, const Path& under_home) {
    if (const Path given = absolute_path_in(variable); !given.empty()) {
        return given / "amble";
    }
    const Path home = home_folder();
    if (home.empty()) {
        throw Failure(
            cannot_do("this user has no home folder", fmt::format("set HOME or {}", variable)));
    }
    return home / under_home / "amble";
}

}  // namespace

/// A service may be started without HOME, and must still find its user's exclusions.
Path home_folder() {
    if (Path home = absolute_path_in("HOME"); !home.empty()) {
        return home;
    }
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 4096> strings{};
    getpwuid_r(geteuid(), &entry, strings.data(), strings.size(), &found);
    return found ? entry.pw_dir : "";
}

Path user_config_folder() {
    return xdg_folder("XDG_CONFIG_HOME", ".config");
}

Path user_state_folder() {
    return xdg_folder("XDG_STATE_HOME", ".local/state");
}

}  // namespace amble
