#include "engine/render/profile.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <thread>

#include "base/time.hpp"

namespace amble::render {
namespace {

constexpr std::string_view prefix = "amble-browser-";

/// Returns no descriptor unless `folder` is this user's, still exists, and is not already locked.
Descriptor lock_folder(const Path& folder) {
    Descriptor lock(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    struct stat status{};
    const bool ours = lock && ::flock(lock.get(), LOCK_EX | LOCK_NB) == 0 &&
                      ::fstat(lock.get(), &status) == 0 && status.st_uid == ::geteuid() &&
                      status.st_nlink > 0;
    return ours ? std::move(lock) : Descriptor();
}

/// A process that is being killed may still add a file, so this tries for a moment.
void remove_folder(const Path& folder) {
    for (int tries = 0; tries < 10; ++tries) {
        std::error_code error;
        remove_all(folder, error);
        if (!error) {
            return;
        }
        std::this_thread::sleep_for(10ms);
    }
}

void remove_abandoned(const Path& parent) {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(parent, error), end; !error && entry != end;
         entry.increment(error)) {
        if (!entry->path().filename().native().starts_with(prefix)) {
            continue;
        }
        if (const Descriptor lock = lock_folder(entry->path())) {
            remove_folder(entry->path());
        }
    }
}

}  // namespace

Profile::Profile(const Path& parent) {
    remove_abandoned(parent);
    // Until it is locked, another run may take a new folder for an abandoned one.
    for (int tries = 0; tries < 5 && !lock_; ++tries) {
        std::string name = parent / fmt::format("{}XXXXXX", prefix);
        if (::mkdtemp(name.data()) == nullptr) {
            break;
        }
        path_ = name;
        lock_ = lock_folder(path_);
    }
    if (!lock_) {
        const int error_number = errno;
        throw Failure(system_error(
            fmt::format("make a folder for the browser in {}", parent.string()), error_number));
    }
}

Profile::~Profile() {
    remove_folder(path_);
}

Path temporary_folder() {
    std::error_code error;
    const Path folder = std::filesystem::temp_directory_path(error);
    return error ? Path("/tmp") : absolute(folder);
}

}  // namespace amble::render
