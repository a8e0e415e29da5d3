#include "support/files.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <cstdlib>
#include <fstream>

#include "base/handle.hpp"

namespace amble::test {
namespace {

constexpr int gzip_window = 15 + 16;

z_stream stream_over(std::string_view data) {
    z_stream stream{};
    stream.next_in = reinterpret_cast<const Bytef*>(data.data());
    stream.avail_in = static_cast<uInt>(data.size());
    return stream;
}

/// Runs `step` until the stream ends.
void pump(z_stream& stream, int (*step)(z_streamp, int), int flush, std::string& output) {
    std::array<char, 65536> piece{};
    for (int status = Z_OK; status != Z_STREAM_END;) {
        stream.next_out = reinterpret_cast<Bytef*>(piece.data());
        stream.avail_out = piece.size();
        status = step(&stream, flush);
        if (status != Z_OK && status != Z_STREAM_END) {
            throw std::runtime_error("bad gzip data");
        }
        output.append(piece.data(), piece.size() - stream.avail_out);
    }
}

}  // namespace

Path TempDir::write(const Path& name, std::string_view contents) const {
    Path file = path() / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << contents;
    return file;
}

Path in_checkout(const Path& name) {
    return Path(AMBLE_CHECKOUT) / name;
}

std::optional<Path> corpus(const Path& name) {
    const char* folder = secure_getenv("AMBLE_CORPUS");
    return folder ? std::optional(Path(folder) / name) : std::nullopt;
}

std::string gzip(std::string_view data) {
    z_stream stream = stream_over(data);
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzip_window, 8, Z_DEFAULT_STRATEGY);
    const Handle<z_stream, deflateEnd> closer(&stream);
    std::string packed;
    pump(stream, deflate, Z_FINISH, packed);
    return packed;
}

std::string gunzip(std::string_view data) {
    z_stream stream = stream_over(data);
    inflateInit2(&stream, gzip_window);
    const Handle<z_stream, inflateEnd> closer(&stream);
    std::string plain;
    while (stream.avail_in > 0) {
        pump(stream, inflate, Z_NO_FLUSH, plain);
        inflateReset(&stream);
    }
    return plain;
}

}  // namespace amble::test
