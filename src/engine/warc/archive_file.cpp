#include "engine/warc/archive_file.hpp"

#include <fcntl.h>

namespace amble::warc {
namespace {

constexpr Bytes write_size = kibibytes(256);

}  // namespace

ArchiveFile::ArchiveFile(const Path& path)
    : file_(or_throw(File::open(path, O_WRONLY | O_CREAT | O_EXCL))) {
    // Syncing a file does not make its name durable.
    or_throw(File::open(path.parent_path(), O_RDONLY | O_DIRECTORY)).sync();
}

Bytes ArchiveFile::append(std::string_view members) {
    unwritten_ += members;
    if (size_of(unwritten_) >= write_size) {
        flush();
    }
    return std::exchange(size_, size_ + size_of(members));
}

void ArchiveFile::flush() {
    file_.write(unwritten_);
    unwritten_.clear();
}

void ArchiveFile::sync() {
    if (synced_ != size_) {
        flush();
        file_.sync();
        synced_ = size_;
    }
}

}  // namespace amble::warc
