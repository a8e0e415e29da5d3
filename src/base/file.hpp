#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "base/bytes.hpp"
#include "base/error.hpp"

namespace amble {

using Path = std::filesystem::path;

/// Owns a file descriptor.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int fd) : fd_(fd) {}
    Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(fd_, other.fd_);
        return *this;
    }
    ~Descriptor();

    int get() const { return fd_; }
    explicit operator bool() const { return fd_ >= 0; }

private:
    int fd_ = -1;
};

/// An open file that names itself in its errors. Methods throw `Failure`.
class File {
public:
    /// `flags` are those of open(2).
    static Result<File> open(const Path& path, int flags);

    void write(std::string_view data);
    /// Fewer than `size` bytes only at the end of the file.
    std::string read_at(Bytes offset, Bytes size) const;
    /// Returns once what was written is on disk.
    void sync();

    int descriptor() const { return descriptor_.get(); }

private:
    File(Path path, Descriptor descriptor)
        : path_(std::move(path)), descriptor_(std::move(descriptor)) {}
    [[noreturn]] void fail(std::string_view verb) const;

    Path path_;
    Descriptor descriptor_;
};

/// Reads a file that the user named, or standard input for "-". Failing is bad input.
Result<std::string> read_file(const Path& path, Bytes most = mebibytes(1024));

/// Replaces a file in one step, so that a reader never sees half of it.
void replace_file(const Path& path, std::string_view contents);

}  // namespace amble
