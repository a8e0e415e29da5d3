#include "base/decompress.hpp"

#include <brotli/encode.h>
#include <gtest/gtest.h>
#include <zlib.h>
#include <zstd.h>

#include "support/files.hpp"

namespace amble {
namespace {

std::string sample() {
    std::string text;
    for (int i = 0; text.size() < 300'000; ++i) {
        text += std::to_string(i * 7919) + " words ";
    }
    return text;
}

std::string pack(Codec codec, const std::string& text) {
    std::string packed(text.size() + 1000, '\0');
    std::size_t size = packed.size();
    const auto* in = reinterpret_cast<const std::uint8_t*>(text.data());
    auto* out = reinterpret_cast<std::uint8_t*>(packed.data());
    switch (codec) {
        case Codec::gzip:
            return test::gzip(text);
        case Codec::deflate:
            compress(out, &size, in, text.size());
            break;
        case Codec::brotli:
            BrotliEncoderCompress(4, 22, BROTLI_MODE_TEXT, text.size(), in, &size, out);
            break;
        case Codec::zstd:
            size = ZSTD_compress(out, size, in, text.size(), 1);
            break;
    }
    return packed.substr(0, size);
}

class EveryCodec : public testing::TestWithParam<Codec> {};

TEST_P(EveryCodec, RoundTripsUpToTheCap) {
    const std::string text = sample();
    const auto result = decompress(GetParam(), pack(GetParam(), text), size_of(text));
    EXPECT_EQ(result.end, DecodeEnd::complete);
    EXPECT_TRUE(result.data == text);
}

TEST_P(EveryCodec, StopsAtTheCap) {
    const auto result = decompress(GetParam(), pack(GetParam(), sample()), Bytes{70'000});
    EXPECT_EQ(result.end, DecodeEnd::capped);
    EXPECT_TRUE(result.data == sample().substr(0, 70'000));
}

TEST_P(EveryCodec, KeepsWhatCameBeforeACut) {
    const std::string packed = pack(GetParam(), sample());
    const auto result = decompress(GetParam(), packed.substr(0, packed.size() - 20), megabytes(1));
    EXPECT_EQ(result.end, DecodeEnd::cut);
    EXPECT_GT(result.data.size(), 100'000U);
    EXPECT_TRUE(sample().starts_with(result.data));
}

TEST_P(EveryCodec, ReportsGarbage) {
    EXPECT_EQ(decompress(GetParam(), std::string(64, '\xff'), megabytes(1)).end,
              DecodeEnd::corrupt);
}

INSTANTIATE_TEST_SUITE_P(Decompress, EveryCodec,
                         testing::Values(Codec::gzip, Codec::deflate, Codec::brotli, Codec::zstd));

TEST(Decompress, ReadsEveryGzipMemberAndIgnoresPadding) {
    const auto result =
        decompress(Codec::gzip, test::gzip("one ") + test::gzip("two") + "\r\n", megabytes(1));
    EXPECT_EQ(result.end, DecodeEnd::complete);
    EXPECT_EQ(result.data, "one two");
}

TEST(Decompress, ReadsDeflateWithoutItsWrapper) {
    const std::string wrapped = pack(Codec::deflate, "bare");
    const std::string bare = wrapped.substr(2, wrapped.size() - 6);
    EXPECT_EQ(decompress(Codec::deflate, bare, megabytes(1)).data, "bare");
}

}  // namespace
}  // namespace amble
