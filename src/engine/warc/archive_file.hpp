#pragma once

#include <string>
#include <string_view>

#include "base/file.hpp"

namespace amble::warc {

/// A new archive that is being written. Methods throw `Failure`.
class ArchiveFile {
public:
    /// Never overwrites a file.
    explicit ArchiveFile(const Path& path);

    /// Adds whole gzip members, and returns where they start.
    Bytes append(std::string_view members);
    /// Lets readers of the file see all of `size()`.
    void flush();
    /// Returns once all of `size()` is on disk.
    void sync();

    Bytes size() const { return size_; }

private:
    File file_;
    std::string unwritten_;
    Bytes size_;
    Bytes synced_;
};

}  // namespace amble::warc
