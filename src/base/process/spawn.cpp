#include "base/process/spawn.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/handle.hpp"
#include "base/text.hpp"

namespace amble::process {
namespace {

std::vector<std::string> environment_with(std::vector<std::string> entries) {
    const std::vector<std::string> given = entries;
    for (char** ours = environ; *ours != nullptr; ++ours) {
        const auto has_its_name = [ours](const std::string& entry) {
            return split_once(entry, '=').first == split_once(*ours, '=').first;
        };
        if (std::ranges::none_of(given, has_its_name)) {
            entries.emplace_back(*ours);
        }
    }
    return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    return pointers;
}

short flags_for(const Launch& launch) {
    const int group = launch.leads_group ? POSIX_SPAWN_SETPGROUP : 0;
    return static_cast<short>(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                              (launch.is_detached ? POSIX_SPAWN_SETSID : group));
}

}  // namespace

std::string own_program() {
    constexpr const char* link = "/proc/self/exe";
    std::error_code replaced;
    const Path path = std::filesystem::canonical(link, replaced);
    return replaced ? link : path.string();
}

pid_t spawn(const Launch& launch, const Streams& streams) {
    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    const Handle<posix_spawn_file_actions_t, posix_spawn_file_actions_destroy> own_actions(
        &actions);
    posix_spawn_file_actions_adddup2(&actions, streams.out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, streams.err, STDERR_FILENO);
    if (streams.in) {
        posix_spawn_file_actions_adddup2(&actions, *streams.in, STDIN_FILENO);
    } else {
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    }
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    if (!launch.folder.empty()) {
        posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());
    }

    posix_spawnattr_t attributes{};
    posix_spawnattr_init(&attributes);
    const Handle<posix_spawnattr_t, posix_spawnattr_destroy> own_attributes(&attributes);
    sigset_t signals{};
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, flags_for(launch));

    std::vector<std::string> words = launch.arguments;
    words.insert(words.begin(), launch.program.empty() ? own_program() : launch.program);
    std::vector<std::string> environment = environment_with(launch.environment);
    pid_t pid = 0;
    const int error = posix_spawnp(&pid, words.front().c_str(), &actions, &attributes,
                                   pointers_to(words).data(), pointers_to(environment).data());
    if (error != 0) {
        throw Failure(system_error("start " + words.front(), error));
    }
    return pid;
}

}  // namespace amble::process
