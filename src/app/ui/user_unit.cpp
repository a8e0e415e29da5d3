#include "app/ui/user_unit.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "app/ui/form.hpp"
#include "base/process/spawn.hpp"
#include "base/text.hpp"
#include "engine/gate/user_folders.hpp"

namespace amble::ui {
namespace {

namespace fs = std::filesystem;

Path unit_for(const Path& workspace) {
    return user_config_folder().parent_path() / "systemd/user" /
           fmt::format("amble-watch-{}.service", id_of_job(workspace));
}

Path link_for(const Path& workspace) {
    const Path unit = unit_for(workspace);
    return unit.parent_path() / "default.target.wants" / unit.filename();
}

/// systemd expands what follows a character in `doubled`, unless that stands twice.
std::string with_doubled(std::string_view text, std::string_view doubled) {
    std::string safe;
    for (const char c : text) {
        safe.append(doubled.contains(c) ? 2 : 1, c);
    }
    return safe;
}

std::string quoted_for_unit(std::string_view word, std::string_view doubled) {
    std::string text = "\"";
    for (const char c : with_doubled(word, doubled)) {
        const bool needs_escape = is_control(c) || c == '"' || c == '\\';
        text += needs_escape ? fmt::format("\\x{:02x}", c) : std::string(1, c);
    }
    return text + '"';
}

std::string command_for(const Path& workspace) {
    LastRun last = last_run_in(*Workspace::open_to_read(workspace));
    if (!last.form.flags.contains("daemon")) {
        throw Failure(bad_input("this job does not keep watching", "tick that in its settings"));
    }
    for (const std::string& flag : last.lacking) {
        last.left_out.push_back("--" + flag);
    }
    if (!last.left_out.empty()) {
        throw Failure(
            cannot_do(fmt::format("it was started with {}, which the app cannot repeat",
                                  fmt::join(last.left_out, " ")),
                      "start it from the app, or adapt the manual's examples/amble-watch.service"));
    }
    last.form.compare_with_remembered(workspace);
    last.form.sites.clear();
    last.form.name = workspace;
    std::string command = quoted_for_unit(process::own_program(), "%");
    for (const std::string& word : last.form.words(settings_folder_for(workspace))) {
        command += " " + quoted_for_unit(word, "%$");
    }
    return command;
}

/// The job must find the same settings and exclusions as the app does.
std::string environment_lines() {
    std::string lines;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_STATE_HOME"}) {
        if (const char* value = secure_getenv(name)) {
            lines += fmt::format("Environment={}\n",
                                 quoted_for_unit(fmt::format("{}={}", name, value), "%"));
        }
    }
    return lines;
}

}  // namespace

bool has_user_unit(const Path& workspace) {
    return exists(link_for(workspace));
}

void write_user_unit(const Path& workspace) {
    const Path link = link_for(workspace);
    const std::string text = fmt::format(
        R"(# Written by `amble ui`, which also removes it.
[Unit]
Description=amble watch in {}
# systemd may still have this unit loaded after that.
ConditionPathExists={}

[Service]
ExecStart={} --quiet
{}SuccessExitStatus=130
Restart=on-failure
RestartSec=10min
RestartPreventExitStatus=2

[Install]
WantedBy=default.target
)",
        with_doubled(printable(workspace.filename().string()), "%\\"),
        with_doubled(link.string(), "%"), command_for(workspace), environment_lines());
    create_directories(link.parent_path());
    replace_file(unit_for(workspace), text);
    fs::remove(link);
    create_symlink(unit_for(workspace), link);
}

void remove_user_unit(const Path& workspace) {
    fs::remove(link_for(workspace));
    fs::remove(unit_for(workspace));
}

}  // namespace amble::ui
