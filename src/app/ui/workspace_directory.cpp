#include "app/ui/workspace_directory.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "engine/store/workspace.hpp"

namespace amble::ui {
namespace {

/// The address may hold a password, and any user can read a process's arguments.
constexpr std::string_view cluster_variable = "AMBLE_CLUSTER";

}  // namespace

std::vector<std::string> WorkspaceDirectory::names() const {
    std::vector<std::string> names;
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(folder_, unreadable)) {
        if (Workspace::exists_at(entry.path())) {
            names.push_back(entry.path().filename());
        }
    }
    std::ranges::sort(names);
    return names;
}

Path WorkspaceDirectory::place_for(const std::string& name) const {
    if (name.empty() || name == "." || name == ".." || name.contains('/') ||
        std::ranges::any_of(name, is_control)) {
        throw Failure(bad_input(fmt::format("--dir: {} is not a folder's name", in_quotes(name)),
                                "write one without a slash"));
    }
    return folder_ / name;
}

Path WorkspaceDirectory::workspace(const std::string& name) const {
    Path place = place_for(name);
    if (!Workspace::exists_at(place)) {
        throw Failure(bad_input(fmt::format("there is no job {} here", in_quotes(name)),
                                "its folder may have been moved or deleted"));
    }
    return place;
}

std::string WorkspaceDirectory::flag_for(const std::string& name) const {
    return cluster_ ? fmt::format("--cluster=env:{}", cluster_variable)
                    : "--dir=" + workspace(name).string();
}

process::Output WorkspaceDirectory::run(std::vector<std::string> arguments) const {
    process::Launch command{.arguments = std::move(arguments), .folder = folder_};
    if (cluster_) {
        command.environment = {fmt::format("{}={}", cluster_variable, cluster_->secret_text())};
    }
    return process::run(command, closing_);
}

}  // namespace amble::ui
