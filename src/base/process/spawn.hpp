#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"

namespace amble::process {

struct Launch {
    std::vector<std::string> arguments;
    /// Where it runs. Empty for our own folder.
    Path folder;
    /// "NAME=value" entries that replace ours.
    std::vector<std::string> environment;
    /// Looked up on PATH. Empty for the running amble.
    std::string program;
    /// In a session of its own, so that neither Ctrl-C nor a closed terminal reaches it.
    bool is_detached = false;
    /// In a process group of its own, so that one signal can reach all that it starts.
    bool leads_group = false;
};

struct Streams {
    /// With none, it reads nothing.
    std::optional<int> in;
    int out = -1;
    int err = -1;
};

/// The running amble: by its real name if that still exists, so that `ps` calls a child amble.
std::string own_program();

/// Starts a process with every signal as a new program expects it, and with no descriptor of ours
/// but these. The caller must wait for it. Throws `Failure` if it cannot be started.
pid_t spawn(const Launch& launch, const Streams& streams);

}  // namespace amble::process
