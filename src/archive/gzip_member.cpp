#include "archive/gzip_member.hpp"

#include <isa-l/igzip_lib.h>

#include <array>
#include <memory>

#include "base/error.hpp"

namespace amble::warc {
namespace {

/// Below this size, working out a Huffman code takes longer than the compressing.
constexpr std::size_t small_record = 1500;
constexpr std::size_t largest_slice = 1U << 30;

/// Too large to set up for each record, so each thread keeps one.
struct Compressor {
    isal_zstream stream;
    std::array<std::uint8_t, ISAL_DEF_LVL1_DEFAULT> level_buffer;
    std::array<std::uint8_t, 131'072> output;

    void begin(std::size_t size) {
        isal_deflate_init(&stream);
        stream.gzip_flag = IGZIP_GZIP;
        if (size < small_record) {
            isal_deflate_set_hufftables(&stream, nullptr, IGZIP_HUFFTABLE_STATIC);
            return;
        }
        stream.level = 1;
        stream.level_buf = level_buffer.data();
        stream.level_buf_size = static_cast<std::uint32_t>(level_buffer.size());
    }

    void compress(std::string_view piece, bool is_last, std::string& packed) {
        // ISA-L only reads through this pointer.
        stream.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(piece.data()));
        stream.avail_in = static_cast<std::uint32_t>(piece.size());
        stream.end_of_stream = is_last ? 1 : 0;
        while (is_last ? stream.internal_state.state != ZSTATE_END : stream.avail_in > 0) {
            stream.next_out = output.data();
            stream.avail_out = static_cast<std::uint32_t>(output.size());
            if (isal_deflate(&stream) != COMP_OK) {
                throw Failure(cannot_do("cannot compress an archive record"));
            }
            packed.append(reinterpret_cast<const char*>(output.data()),
                          output.size() - stream.avail_out);
        }
    }
};

}  // namespace

void append_gzip_member(std::string& output, std::initializer_list<std::string_view> pieces) {
    thread_local const auto compressor = std::make_unique<Compressor>();
    std::size_t size = 0;
    for (const std::string_view piece : pieces) {
        size += piece.size();
    }
    compressor->begin(size);
    for (const std::string_view piece : pieces) {
        for (std::size_t at = 0; at < piece.size(); at += largest_slice) {
            compressor->compress(piece.substr(at, largest_slice), false, output);
        }
    }
    compressor->compress({}, true, output);
}

}  // namespace amble::warc
