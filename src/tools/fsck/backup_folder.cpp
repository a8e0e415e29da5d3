#include "tools/fsck/backup_folder.hpp"

#include <fcntl.h>

#include "base/time.hpp"

namespace amble::fsck {

Path BackupFolder::place_for(const Path& name) {
    for (Time stamp = wall_time(); !folder_; stamp += 1s) {
        const Path folder = workspace_ / format_time(stamp, "before-repair-%Y%m%d%H%M%S");
        if (std::error_code error; create_directory(folder, error)) {
            folder_ = folder;
        } else if (error) {
            throw Failure(system_error("make " + folder.string(), error.value()));
        }
    }
    return *folder_ / name;
}

void BackupFolder::take(const Path& name) {
    if (exists(workspace_ / name)) {
        move_file(workspace_ / name, place_for(name));
    }
}

void BackupFolder::sync() const {
    for (const Path& folder : {folder_.value_or(workspace_), workspace_}) {
        or_throw(File::open(folder, O_RDONLY | O_DIRECTORY)).sync();
    }
}

void move_file(const Path& from, const Path& to) {
    std::error_code error;
    std::filesystem::rename(from, to, error);
    if (error) {
        throw Failure(system_error("move " + from.string(), error.value()));
    }
}

}  // namespace amble::fsck
