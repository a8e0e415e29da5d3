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

    /// Appends complete gzip members, and returns their offset.
    Bytes append(std::string_view members);
    /// Makes all that was appended visible to readers of the file.
    void flush();
    /// Returns once all that was appended is on disk.
    void sync();

    Bytes size() const { return size_; }

private:
    File file_;
    std::string unwritten_;
    Bytes size_;
    Bytes synced_;
};

}  // namespace amble::warc
