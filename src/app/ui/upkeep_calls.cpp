// Renaming a job, removing it, and making it outlast a restart.

#include <fmt/core.h>

#include <algorithm>

#include "app/ui/calls.hpp"
#include "app/ui/saved_settings.hpp"
#include "app/ui/user_unit.hpp"
#include "base/text.hpp"
#include "engine/store/workspace_files.hpp"

namespace amble::ui {
namespace {

namespace fs = std::filesystem;

constexpr Bytes longest_title{200};

struct FolderContents {
    std::vector<Path> own;
    std::vector<std::string> others;
};

FolderContents contents_of(const Path& workspace) {
    FolderContents contents;
    for (const auto& entry : fs::directory_iterator(workspace)) {
        if (const std::string name = entry.path().filename(); workspace_file::is_ambles(name)) {
            contents.own.push_back(entry.path());
        } else {
            contents.others.push_back(name);
        }
    }
    // The database last, so that a removal which fails midway leaves a job to remove again.
    std::ranges::stable_partition(
        contents.own, [](const Path& path) { return path.filename() != Workspace::database_name; });
    return contents;
}

/// It follows no link.
Bytes size_on_disk(const Path& path) {
    const fs::file_status status = symlink_status(path);
    Bytes size{is_regular_file(status) ? file_size(path) : 0};
    if (is_directory(status)) {
        for (const auto& entry : fs::recursive_directory_iterator(path)) {
            size += Bytes{is_regular_file(entry.symlink_status()) ? entry.file_size() : 0};
        }
    }
    return size;
}

}  // namespace

std::string title_in(const Path& workspace) {
    return printable(read_file(workspace / workspace_file::title, longest_title).value_or(""));
}

Json rename_job(const Call& call) {
    const std::string title = collapse_spaces(printable(call.text("title")));
    if (size_of(title) > longest_title) {
        throw Failure(bad_input("this name is too long", "choose one that fits on a line"));
    }
    replace_file(call.folder() / workspace_file::title, title);
    return {{"title", title}};
}

Json describe_removal(const Call& call) {
    const FolderContents contents = contents_of(call.folder());
    Bytes size;
    for (const Path& path : contents.own) {
        size += size_on_disk(path);
    }
    return {{"bytes", size.count}, {"others", contents.others.size()}};
}

Json remove_job(const Call& call) {
    const std::scoped_lock starting(call.context.starting);
    const Path workspace = call.folder();
    Descriptor lock;
    try {
        lock = Workspace::lock(workspace);
    } catch (const Failure&) {
        throw Failure(cannot_do("this job is running", "stop it first"));
    }
    remove_user_unit(workspace);
    remove_all(settings_folder_for(workspace));
    for (const Path& path : contents_of(workspace).own) {
        remove_all(path);
    }
    std::error_code holds_other_files;
    fs::remove(workspace, holds_other_files);
    return Json::object();
}

Json set_user_unit(const Call& call) {
    const std::scoped_lock starting(call.context.starting);
    (call.input.at("on") ? write_user_unit : remove_user_unit)(call.folder());
    return Json::object();
}

}  // namespace amble::ui
