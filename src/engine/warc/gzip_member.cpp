#include "engine/warc/gzip_member.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <memory>
#include <span>

#include "base/error.hpp"

namespace amble::warc {
namespace {

/// Below this size, working out a Huffman code takes longer than the compressing.
constexpr std::size_t small_record = 1500;
constexpr std::size_t largest_slice = 1U << 30;

using Pieces = std::span<const std::string_view>;

std::size_t total_size(Pieces pieces) {
    std::size_t size = 0;
    for (const std::string_view piece : pieces) {
        size += piece.size();
    }
    return size;
}

/// Detects a gzipped page, a JPEG and the like. 512 samples of random bytes have about 221 distinct
/// values, and those of text in any script have fewer than 160.
bool is_compressed_already(std::string_view piece) {
    constexpr std::size_t samples = 512;
    constexpr std::size_t fewest_values = 208;
    const std::size_t stride = piece.size() / samples;
    if (stride < 2) {
        return false;
    }
    std::bitset<256> values;
    for (std::size_t sample = 0; sample < samples; ++sample) {
        values.set(static_cast<unsigned char>(piece[sample * stride]));
    }
    return values.count() >= fewest_values;
}

/// Too large to set up for each record, so each thread keeps one.
class Compressor {
public:
    /// The output ends on a byte boundary. With `is_all`, it also ends the deflate stream.
    void deflate(Pieces pieces, bool is_all, std::string& packed) {
        begin(total_size(pieces));
        for (const std::string_view piece : pieces) {
            for (std::size_t at = 0; at < piece.size(); at += largest_slice) {
                feed(piece.substr(at, largest_slice), packed);
            }
        }
        stream_.end_of_stream = is_all ? 1 : 0;
        stream_.flush = is_all ? NO_FLUSH : SYNC_FLUSH;
        step(packed);
        while (is_all ? stream_.internal_state.state != ZSTATE_END : stream_.avail_out == 0) {
            step(packed);
        }
    }

private:
    void begin(std::size_t size) {
        isal_deflate_init(&stream_);
        if (size < small_record) {
            isal_deflate_set_hufftables(&stream_, nullptr, IGZIP_HUFFTABLE_STATIC);
            return;
        }
        stream_.level = 1;
        stream_.level_buf = level_buffer_.data();
        stream_.level_buf_size = static_cast<std::uint32_t>(level_buffer_.size());
    }

    void feed(std::string_view slice, std::string& packed) {
        // ISA-L only reads through this pointer.
        stream_.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(slice.data()));
        stream_.avail_in = static_cast<std::uint32_t>(slice.size());
        while (stream_.avail_in > 0) {
            step(packed);
        }
    }

    void step(std::string& packed) {
        stream_.next_out = output_.data();
        stream_.avail_out = static_cast<std::uint32_t>(output_.size());
        if (isal_deflate(&stream_) != COMP_OK) {
            throw Failure(cannot_do("cannot compress an archive record"));
        }
        packed.append(reinterpret_cast<const char*>(output_.data()),
                      output_.size() - stream_.avail_out);
    }

    isal_zstream stream_{};
    std::array<std::uint8_t, ISAL_DEF_LVL1_DEFAULT> level_buffer_{};
    std::array<std::uint8_t, 131'072> output_{};
};

void append_little_endian(std::string& output, std::size_t number, int bytes) {
    for (int byte = 0; byte < bytes; ++byte) {
        output += static_cast<char>(number >> (8 * byte));
    }
}

/// Ends a deflate stream with blocks that are not compressed: RFC 1951 section 3.2.4.
void store(Pieces pieces, std::string& output) {
    constexpr std::size_t largest_block = 65'535;
    std::size_t left = total_size(pieces);
    for (const std::string_view piece : pieces) {
        for (std::size_t at = 0; at < piece.size(); at += largest_block) {
            const std::string_view block = piece.substr(at, largest_block);
            left -= block.size();
            append_little_endian(output, left == 0 ? 1 : 0, 1);
            append_little_endian(output, block.size(), 2);
            append_little_endian(output, ~block.size(), 2);
            output += block;
        }
    }
}

/// RFC 1952 section 2.3.
void append_trailer(Pieces pieces, std::string& output) {
    std::uint32_t crc = 0;
    for (const std::string_view piece : pieces) {
        crc = crc32_gzip_refl(crc, reinterpret_cast<const unsigned char*>(piece.data()),
                              piece.size());
    }
    append_little_endian(output, crc, 4);
    append_little_endian(output, total_size(pieces), 4);
}

}  // namespace

void append_gzip_member(std::string& output, std::initializer_list<std::string_view> pieces) {
    thread_local const auto compressor = std::make_unique<Compressor>();
    // Deflate, with no name, time or operating system.
    constexpr std::string_view header("\x1f\x8b\x08\0\0\0\0\0\0\xff", 10);
    const auto* const dense = std::ranges::find_if(pieces, is_compressed_already);
    output += header;
    compressor->deflate({pieces.begin(), dense}, dense == pieces.end(), output);
    store({dense, pieces.end()}, output);
    append_trailer(pieces, output);
}

}  // namespace amble::warc
