// Preloaded into amble, this disturbs the Nth call that changes a file in one folder:
//
//     FAULT_FOLDER=/abs/work.amble FAULT=full FAULT_AT=17 LD_PRELOAD=libfault_shim.so amble ...
//
//     kill    SIGKILL before the call.
//     power   The same, and what the open archive has not synced turns to zeros.
//     torn    Half of the write, and then SIGKILL.
//     full    Half of the write, and ENOSPC for all that follow.
//     eio     That one call fails with EIO.
//
// It prints "fault: CALL FILE" on stderr when it acts. Without FAULT it prints "moments: N" at the
// end.

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

namespace {

template <class Function>
Function* real(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

std::string_view variable(const char* name) {
    const char* value = secure_getenv(name);
    return value != nullptr ? value : "";
}

std::string path_of(int fd) {
    std::error_code none;
    return std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(fd), none);
}

off_t size_of(const std::string& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 ? status.st_size : 0;
}

class Disk {
public:
    /// What a call may do.
    struct Verdict {
        /// If it must fail.
        int error = 0;
        bool writes_half = false;
    };

    /// It is never destroyed, since libraries write files until the very end.
    static Disk& instance() {
        static Disk* const disk = new Disk;
        return *disk;
    }

    Verdict judge(std::string_view call, const std::string& path) {
        if (folder_.empty() || !path.starts_with(folder_)) {
            return {};
        }
        const std::scoped_lock lock(mutex_);
        const bool is_write = call == "write";
        if (is_write && path.ends_with(".warc.gz") && path != archive_) {
            archive_ = path;
            synced_ = 0;
        }
        // A checkpoint syncs SQLite's log once more, and nothing depends on that.
        if (path.ends_with("-wal") && !std::exchange(is_log_dirty_, is_write) &&
            call.ends_with("sync")) {
            return {};
        }
        if (is_full_) {
            return {is_write ? ENOSPC : 0};
        }
        // A full disk shows at the next write.
        if (++moments_ < at_ || fault_.empty() || has_acted_ || (fault_ == "full" && !is_write)) {
            return {};
        }
        has_acted_ = true;
        dprintf(STDERR_FILENO, "fault: %s %s\n", std::string(call).c_str(), path.c_str());
        return act(is_write);
    }

    void note_sync(const std::string& path) {
        const std::scoped_lock lock(mutex_);
        synced_ = path == archive_ ? size_of(path) : synced_;
    }

    /// After half a write.
    void go_on_or_die() const {
        if (fault_ == "torn") {
            kill(getpid(), SIGKILL);
        }
    }

    void report() const {
        if (fault_.empty() && moments_ > 0) {
            dprintf(STDERR_FILENO, "moments: %ld\n", moments_);
        }
    }

private:
    Verdict act(bool is_write) {
        if (fault_ == "eio") {
            return {EIO};
        }
        is_full_ = fault_ == "full";
        if (is_write && (is_full_ || fault_ == "torn")) {
            return {.writes_half = true};
        }
        if (const off_t size = size_of(archive_); fault_ == "power" && size > synced_) {
            auto* const resize = real<int(const char*, off_t)>("truncate");
            resize(archive_.c_str(), synced_);
            resize(archive_.c_str(), size);
        }
        kill(getpid(), SIGKILL);
        return {};
    }

    std::string_view folder_ = variable("FAULT_FOLDER");
    std::string_view fault_ = variable("FAULT");
    long at_ = std::strtol(std::string(variable("FAULT_AT")).c_str(), nullptr, 10);
    std::mutex mutex_;
    long moments_ = 0;
    bool has_acted_ = false;
    bool is_full_ = false;
    bool is_log_dirty_ = false;
    /// The one that was last written to.
    std::string archive_;
    off_t synced_ = 0;
};

template <class Write>
ssize_t write_through(int fd, std::size_t size, Write write_some) {
    const Disk::Verdict verdict = Disk::instance().judge("write", path_of(fd));
    if (verdict.error != 0) {
        errno = verdict.error;
        return -1;
    }
    const ssize_t written = write_some(verdict.writes_half ? (size + 1) / 2 : size);
    if (verdict.writes_half) {
        Disk::instance().go_on_or_die();
    }
    return written;
}

template <class... Arguments>
int call_through(const char* name, const std::string& path, Arguments... arguments) {
    if (const int error = Disk::instance().judge(name, path).error; error != 0) {
        errno = error;
        return -1;
    }
    return real<int(Arguments...)>(name)(arguments...);
}

int sync_through(const char* name, int fd) {
    const std::string path = path_of(fd);
    const int result = call_through(name, path, fd);
    if (result == 0) {
        Disk::instance().note_sync(path);
    }
    return result;
}

/// A browser that amble starts is left in peace.
[[gnu::constructor]] void spare_children() {
    unsetenv("LD_PRELOAD");  // NOLINT(concurrency-mt-unsafe): there is one thread as yet.
}

[[gnu::destructor]] void report_moments() {
    Disk::instance().report();
}

}  // namespace

// The C library's headers give the parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

ssize_t write(int fd, const void* data, size_t size) {
    return write_through(fd, size, [&](std::size_t some) {
        return real<ssize_t(int, const void*, size_t)>("write")(fd, data, some);
    });
}

ssize_t pwrite64(int fd, const void* data, size_t size, off64_t offset) {
    return write_through(fd, size, [&](std::size_t some) {
        return real<ssize_t(int, const void*, size_t, off64_t)>("pwrite64")(fd, data, some, offset);
    });
}

int fsync(int fd) {
    return sync_through("fsync", fd);
}

int fdatasync(int fd) {
    return sync_through("fdatasync", fd);
}

int ftruncate64(int fd, off64_t size) noexcept {
    return call_through("ftruncate64", path_of(fd), fd, size);
}

int truncate(const char* path, off_t size) noexcept {
    return call_through("truncate", path, path, size);
}

int rename(const char* from, const char* to) noexcept {
    return call_through("rename", from, from, to);
}

int unlink(const char* path) noexcept {
    return call_through("unlink", path, path);
}

int remove(const char* path) noexcept {
    return call_through("remove", path, path);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
