#include "engine/control/pace_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <atomic>
#include <thread>

#include "engine/gate/user_folders.hpp"

namespace amble::control {
namespace {

/// A broad crawl adds one entry per request, so at 1,000 a second an entry lasts about 4 minutes.
constexpr std::size_t table_entries = 1 << 18;
/// The lock is held for under a microsecond. A job that keeps it this long is dead or frozen.
constexpr Duration lock_is_abandoned_after = 500ms;

/// A running job locks the byte at the offset of its number. The kernel unlocks it on any exit.
struct flock byte_of(JobNumber job) {
    return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = job.value, .l_len = 1};
}

}  // namespace

/// Garbage in the file is harmless, since an entry is used only if its key matches.
struct PaceFile::Contents {
    /// The number of the job that holds the lock, or 0.
    std::atomic<std::uint16_t> holder;
    std::atomic<std::uint16_t> last_number;
    alignas(64) std::array<PaceEntry, table_entries> entries;
};

static_assert(sizeof(PaceEntry) == 64, "a new layout needs a new file name");
static_assert(std::atomic<std::uint16_t>::is_always_lock_free);

void PaceFile::Unmapper::operator()(Contents* contents) const {
    munmap(contents, sizeof(Contents));
}

Path PaceFile::usual_path() {
    return user_state_folder() / "shared-pace-1";
}

PaceFile::PaceFile(const Path& path) {
    std::error_code reported_on_opening;
    std::filesystem::create_directories(path.parent_path(), reported_on_opening);
    file_ = Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    // Writing to a hole in a mapped file would be fatal once the disk is full.
    if (const int error = file_ ? posix_fallocate(file_.get(), 0, sizeof(Contents)) : errno) {
        throw Failure(system_error("make " + path.string(), error));
    }
    void* memory =
        mmap(nullptr, sizeof(Contents), PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
    if (memory == MAP_FAILED) {
        throw Failure(system_error("map " + path.string(), errno));
    }
    contents_.reset(static_cast<Contents*>(memory));
    madvise(memory, sizeof(Contents), MADV_RANDOM);
    take_a_number(path);
}

void PaceFile::take_a_number(const Path& path) {
    for (int tries = 0; tries < UINT16_MAX; ++tries) {
        number_ = {++contents_->last_number};
        struct flock byte = byte_of(number_);
        if (number_.value != 0 && fcntl(file_.get(), F_OFD_SETLK, &byte) == 0) {
            return;
        }
        if (number_.value != 0 && errno != EAGAIN && errno != EACCES) {
            break;
        }
    }
    throw Failure(system_error("lock " + path.string(), errno));
}

bool PaceFile::is_running(JobNumber job) const {
    struct flock byte = byte_of(job);
    return job == number_ || fcntl(file_.get(), F_OFD_GETLK, &byte) != 0 || byte.l_type != F_UNLCK;
}

std::span<PaceEntry> PaceFile::entries() {
    return contents_->entries;
}

void PaceFile::lock() {
    std::uint16_t holder = 0;
    for (Duration waited{}; !contents_->holder.compare_exchange_strong(holder, number_.value);) {
        // For a dead or frozen holder, `holder` keeps its number, so the next try steals the lock.
        if (waited < lock_is_abandoned_after && is_running({holder})) {
            holder = 0;
            std::this_thread::sleep_for(100us);
            waited += 100us;
        }
    }
}

void PaceFile::unlock() {
    std::uint16_t holder = number_.value;
    contents_->holder.compare_exchange_strong(holder, 0);
}

}  // namespace amble::control
