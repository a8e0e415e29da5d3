#include "formats/html/scan.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <array>
#include <cstring>
#include <vector>

namespace amble::html {
namespace {

/// Each kind of block answers `find(c)` and `spaces()` with a bit for each of its bytes.
template <class Block>
[[gnu::always_inline]] inline void classify(const char* bytes, Masks& masks) {
    const Block block(bytes);
    masks.less_than = block.find('<');
    masks.greater_than = block.find('>');
    masks.solidus = block.find('/');
    masks.equals = block.find('=');
    masks.double_quote = block.find('"');
    masks.single_quote = block.find('\'');
    masks.space = block.spaces();
}

/// Keeps bit `n` of every byte in plane `n`, so that comparing 64 bytes takes eight ANDs.
class PortableBlock {
public:
    explicit PortableBlock(const char* bytes) {
#pragma GCC unroll 8
        for (std::size_t at = 0; at < block_size; at += 8) {
            std::uint64_t word = 0;
            std::memcpy(&word, bytes + at, sizeof word);
            if constexpr (std::endian::native == std::endian::big) {
                word = std::byteswap(word);
            }
#pragma GCC unroll 8
            for (std::size_t bit = 0; bit < planes_.size(); ++bit) {
                planes_[bit] |= gather_lowest_bits(word >> bit) << at;
            }
        }
    }

    [[gnu::always_inline]] std::uint64_t find(char c) const {
        std::uint64_t same = ~std::uint64_t{0};
#pragma GCC unroll 8
        for (std::size_t bit = 0; bit < planes_.size(); ++bit) {
            same &= ((c >> bit) & 1) != 0 ? planes_[bit] : ~planes_[bit];
        }
        return same;
    }
    std::uint64_t spaces() const {
        return find(' ') | find('\t') | find('\n') | find('\f') | find('\r');
    }

private:
    /// The multiplication moves bit 0 of each of the eight bytes into the top byte.
    static std::uint64_t gather_lowest_bits(std::uint64_t word) {
        return ((word & 0x0101010101010101) * 0x0102040810204080) >> 56;
    }

    std::array<std::uint64_t, 8> planes_{};
};

#ifdef __x86_64__

class Sse2Block {
public:
    explicit Sse2Block(const char* bytes)
        : first_(load(bytes)),
          second_(load(bytes + 16)),
          third_(load(bytes + 32)),
          fourth_(load(bytes + 48)) {}

    [[gnu::always_inline]] std::uint64_t find(char c) const {
        return find(first_, c) | (find(second_, c) << 16) | (find(third_, c) << 32) |
               (find(fourth_, c) << 48);
    }
    std::uint64_t spaces() const {
        return find(' ') | find('\t') | find('\n') | find('\f') | find('\r');
    }

private:
    static __m128i load(const char* bytes) {
        return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
    }
    static std::uint64_t find(__m128i part, char c) {
        return static_cast<unsigned>(_mm_movemask_epi8(_mm_cmpeq_epi8(part, _mm_set1_epi8(c))));
    }

    __m128i first_;
    __m128i second_;
    __m128i third_;
    __m128i fourth_;
};

/// The five spaces differ in their low four bits. So a byte is a space if looking those bits up in
/// this table gives the byte back.
__m128i spaces_by_low_bits() {
    return _mm_setr_epi8(' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', 0, '\f', '\r', 0, 0);
}

class Avx2Block {
public:
    [[gnu::target("avx2")]] explicit Avx2Block(const char* bytes)
        : low_(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes))),
          high_(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes + 32))) {}

    [[gnu::target("avx2")]] std::uint64_t find(char c) const {
        const __m256i wanted = _mm256_set1_epi8(c);
        return same(low_, wanted) | (same(high_, wanted) << 32);
    }
    [[gnu::target("avx2")]] std::uint64_t spaces() const {
        const __m256i table = _mm256_broadcastsi128_si256(spaces_by_low_bits());
        return same(low_, _mm256_shuffle_epi8(table, low_)) |
               (same(high_, _mm256_shuffle_epi8(table, high_)) << 32);
    }

private:
    [[gnu::target("avx2")]] static std::uint64_t same(__m256i a, __m256i b) {
        return static_cast<unsigned>(_mm256_movemask_epi8(_mm256_cmpeq_epi8(a, b)));
    }

    __m256i low_;
    __m256i high_;
};

class Avx512Block {
public:
    [[gnu::target("avx512bw")]] explicit Avx512Block(const char* bytes)
        : bytes_(_mm512_loadu_si512(bytes)) {}

    [[gnu::target("avx512bw")]] std::uint64_t find(char c) const {
        return _mm512_cmpeq_epi8_mask(bytes_, _mm512_set1_epi8(c));
    }
    [[gnu::target("avx512bw")]] std::uint64_t spaces() const {
        const __m512i table = _mm512_maskz_broadcast_i32x4(0xffff, spaces_by_low_bits());
        return _mm512_cmpeq_epi8_mask(bytes_, _mm512_shuffle_epi8(table, bytes_));
    }

private:
    __m512i bytes_;
};

[[gnu::target("avx2"), gnu::flatten]] void classify_avx2(const char* bytes, Masks& masks) {
    classify<Avx2Block>(bytes, masks);
}

[[gnu::target("avx512bw"), gnu::flatten]] void classify_avx512(const char* bytes, Masks& masks) {
    classify<Avx512Block>(bytes, masks);
}

#endif

std::vector<Scanner> detect_scanners() {
    std::vector<Scanner> scanners{Scanner::portable};
#ifdef __x86_64__
    __builtin_cpu_init();
    scanners.push_back(Scanner::sse2);
    if (__builtin_cpu_supports("avx2")) {
        scanners.push_back(Scanner::avx2);
    }
    // Processors from before VBMI2 lower their clock for 512-bit work, which costs more than it
    // gains.
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2")) {
        scanners.push_back(Scanner::avx512);
    }
#endif
    return scanners;
}

auto classifier_of(Scanner scanner) -> void (*)(const char*, Masks&) {
    switch (scanner) {
#ifdef __x86_64__
        case Scanner::sse2:
            return classify<Sse2Block>;
        case Scanner::avx2:
            return classify_avx2;
        case Scanner::avx512:
            return classify_avx512;
#endif
        default:
            return classify<PortableBlock>;
    }
}

}  // namespace

std::span<const Scanner> available_scanners() {
    static const std::vector<Scanner> scanners = detect_scanners();
    return scanners;
}

Scanner fastest_scanner() {
    return available_scanners().back();
}

std::string_view name_of(Scanner scanner) {
    constexpr std::array<std::string_view, 4> names{"portable", "sse2", "avx2", "avx512"};
    return names.at(static_cast<std::size_t>(scanner));
}

Window::Window(std::string_view text, Scanner scanner)
    : text_(text), classify_(classifier_of(scanner)) {
    move_to(0);
}

void Window::classify_tail() {
    std::array<char, block_size> padded{};
    text_.copy(padded.data(), padded.size(), start_);
    classify_(padded.data(), masks_);
}

}  // namespace amble::html
