#include "engine/warc/gzip_member.hpp"

#include <gtest/gtest.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <optional>
#include <random>

namespace amble::warc {
namespace {

std::string noise_of(std::size_t size) {
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat.
    std::string noise(size, '\0');
    std::ranges::generate(noise, [&] { return static_cast<char>(random()); });
    return noise;
}

/// By zlib, which shares no code with the writer. Nothing if it is not exactly one sound member.
std::optional<std::string> inflate_member(std::string member, std::size_t most) {
    std::string plain(most + 1, '\0');
    z_stream stream{.next_in = reinterpret_cast<Bytef*>(member.data()),
                    .avail_in = static_cast<uInt>(member.size()),
                    .next_out = reinterpret_cast<Bytef*>(plain.data()),
                    .avail_out = static_cast<uInt>(plain.size())};
    inflateInit2(&stream, MAX_WBITS + 16);
    const bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_in == 0;
    plain.resize(stream.total_out);
    inflateEnd(&stream);
    return is_whole ? std::optional(plain) : std::nullopt;
}

TEST(GzipMember, HoldsACompressedBodyWholeAtEverySizeOfBlock) {
    for (const std::string& head :
         {std::string(), std::string(700, 'h'), std::string(200'000, 'h') + noise_of(140'000)}) {
        for (const std::size_t size : {0U, 1023U, 1024U, 65'534U, 65'535U, 65'536U, 131'070U}) {
            const std::string body = noise_of(size);
            const std::string whole = head + body + "\r\n\r\n";
            std::string member;
            append_gzip_member(member, {head, body, "\r\n\r\n"});
            EXPECT_TRUE(inflate_member(member, whole.size()) == whole) << size;
        }
    }
}

TEST(GzipMember, HoldsAnyMixOfTextAndNoiseWhole) {
    std::mt19937 random(2);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat.
    const std::string noise = noise_of(1 << 18);
    std::string text = noise;
    std::ranges::transform(text, text.begin(),
                           [](char c) { return static_cast<char>('a' + (c & 7)); });
    const auto any_piece = [&] {
        const std::string_view source = random() % 2 == 0 ? text : noise;
        const std::size_t most = source.size() >> (random() % 12);
        return source.substr(0, random() % most);
    };
    for (int round = 0; round < 300; ++round) {
        const std::array pieces{any_piece(), any_piece(), any_piece()};
        const std::string whole = std::string(pieces[0]).append(pieces[1]).append(pieces[2]);
        std::string member;
        append_gzip_member(member, {pieces[0], pieces[1], pieces[2]});
        ASSERT_TRUE(inflate_member(member, whole.size()) == whole) << round;
    }
}

TEST(GzipMember, CopiesACompressedBodyAndStillCompressesItsHead) {
    const std::string body = noise_of(5000);
    std::string member;
    append_gzip_member(member, {std::string(1000, 'h'), body, "\r\n\r\n"});
    EXPECT_TRUE(member.contains(body));
    EXPECT_LT(member.size(), body.size() + 100);
}

TEST(GzipMember, CompressesTextOfAnyScript) {
    std::string text;
    for (int i = 0; i < 1000; ++i) {
        text += "<p>Привет, 世界, مرحبا, नमस्ते " + std::to_string(i);
    }
    std::string member;
    append_gzip_member(member, {text});
    EXPECT_LT(member.size(), text.size() / 4);
}

}  // namespace
}  // namespace amble::warc
