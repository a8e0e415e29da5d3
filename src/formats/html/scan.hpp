#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

namespace amble::html {

/// The ways of finding markup characters. They differ only in speed.
enum class Scanner { portable, sse2, avx2, avx512 };

/// Those that this processor can run, slowest first.
std::span<const Scanner> available_scanners();
Scanner fastest_scanner();
std::string_view name_of(Scanner scanner);

constexpr std::size_t block_size = 64;

/// Where the characters that shape markup stand in one block. Bit 0 is the first byte.
struct Masks {
    std::uint64_t less_than = 0;
    std::uint64_t greater_than = 0;
    std::uint64_t solidus = 0;
    std::uint64_t equals = 0;
    std::uint64_t double_quote = 0;
    std::uint64_t single_quote = 0;
    std::uint64_t space = 0;

    bool operator==(const Masks&) const = default;
};

/// The masks of one block of a text at a time. Most searches in markup end within a few bytes, so
/// they are answered from the block at hand with a shift and a count of zeros.
class Window {
public:
    /// `scanner` must be available.
    Window(std::string_view text, Scanner scanner);

    std::string_view text() const { return text_; }
    std::size_t start() const { return start_; }

    /// The masks of a block that holds `at`, which must lie in the text.
    const Masks& cover(std::size_t at) {
        if (at - start_ >= block_size) {
            move_to(at);
        }
        return masks_;
    }

    /// The first place from `at` on whose bit is set in `pick(masks)`, or the text's size.
    template <class Pick>
    [[gnu::always_inline]] std::size_t find(std::size_t at, Pick pick) {
        for (; at < text_.size(); at = start_ + block_size) {
            const std::uint64_t picked = pick(cover(at));
            if (const std::uint64_t ahead = picked >> (at - start_); ahead != 0) {
                return at + static_cast<std::size_t>(std::countr_zero(ahead));
            }
        }
        return text_.size();
    }

private:
    static constexpr std::size_t prefetch_distance = 1024;

    void move_to(std::size_t at) {
        start_ = at;
        if (text_.size() - at >= block_size) [[likely]] {
            __builtin_prefetch(text_.data() + std::min(at + prefetch_distance, text_.size()));
            classify_(text_.data() + at, masks_);
        } else {
            classify_tail();
        }
    }
    void classify_tail();

    std::string_view text_;
    void (*classify_)(const char* block, Masks& masks);
    std::size_t start_ = 0;
    Masks masks_;
};

}  // namespace amble::html
