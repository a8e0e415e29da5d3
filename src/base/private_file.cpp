#include "base/private_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>

namespace amble {

void write_private_file(const Path& file, std::string_view contents) {
    std::error_code open_will_tell;
    std::filesystem::create_directories(file.parent_path(), open_will_tell);
    // Made with its mode, so that there is no moment at which others could open it.
    if (!Descriptor(::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600))) {
        throw Failure(system_error(fmt::format("write {}", file.string()), errno));
    }
    try {
        File output = or_throw(File::open(file, O_WRONLY));
        output.write(contents);
        output.sync();
    } catch (const Failure&) {
        std::filesystem::remove(file, open_will_tell);
        throw;
    }
}

}  // namespace amble
