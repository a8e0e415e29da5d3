#include "base/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace amble {
namespace {

std::unexpected<Error> unreadable(const Path& path) {
    Error error = system_error(fmt::format("read {}", path.string()), errno);
    return bad_input(std::move(error.cause), std::move(error.remedy));
}

}  // namespace

Descriptor::~Descriptor() {
    if (fd_ >= 0) {
        ::close(fd_);
    }
}

Result<File> File::open(const Path& path, int flags) {
    Descriptor descriptor(::open(path.c_str(), flags | O_CLOEXEC, 0666));
    if (!descriptor) {
        return std::unexpected(system_error(fmt::format("open {}", path.string()), errno));
    }
    return File(path, std::move(descriptor));
}

void File::write(std::string_view data) {
    while (!data.empty()) {
        const ssize_t written = ::write(descriptor(), data.data(), data.size());
        if (written >= 0) {
            data.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno != EINTR) {
            fail("write");
        }
    }
}

std::string File::read_at(Bytes offset, Bytes size) const {
    std::string data(size.count, '\0');
    std::size_t filled = 0;
    while (filled < data.size()) {
        const ssize_t got = ::pread(descriptor(), &data[filled], data.size() - filled,
                                    static_cast<off_t>(offset.count + filled));
        if (got == 0) {
            break;
        }
        if (got > 0) {
            filled += static_cast<std::size_t>(got);
        } else if (errno != EINTR) {
            fail("read");
        }
    }
    data.resize(filled);
    return data;
}

void File::sync() {
    if (::fdatasync(descriptor()) != 0) {
        fail("write");
    }
}

void File::fail(std::string_view verb) const {
    const int error_number = errno;
    throw Failure(system_error(fmt::format("{} {}", verb, path_.string()), error_number));
}

Result<std::string> read_file(const Path& path, Bytes most) {
    const Descriptor file(path == "-" ? ::dup(STDIN_FILENO)
                                      : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) {
        return unreadable(path);
    }
    std::string contents;
    std::array<char, 65536> piece{};
    // Nothing past the limit is appended, since that could double the string's memory.
    for (bool fits = true; fits;) {
        const ssize_t got = ::read(file.get(), piece.data(), piece.size());
        if (got == 0) {
            return contents;
        }
        if (got > 0) {
            const std::string_view more(piece.data(), static_cast<std::size_t>(got));
            fits = size_of(contents) + size_of(more) <= most;
            contents += fits ? more : "";
        } else if (errno != EINTR) {
            return unreadable(path);
        }
    }
    return bad_input(fmt::format("{} is larger than {}", path.string(), format_bytes(most)),
                     "check that it is the right file");
}

void replace_file(const Path& path, std::string_view contents) {
    const Path draft = path.string() + ".new";
    File file = or_throw(File::open(draft, O_WRONLY | O_CREAT | O_TRUNC));
    file.write(contents);
    file.sync();
    if (::rename(draft.c_str(), path.c_str()) != 0) {
        throw Failure(system_error(fmt::format("replace {}", path.string()), errno));
    }
}

}  // namespace amble
