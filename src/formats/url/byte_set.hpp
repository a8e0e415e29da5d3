#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace amble {

/// A set of bytes, built at compile time. A lookup is one array access.
class ByteSet {
public:
    constexpr ByteSet with(std::string_view bytes) const {
        ByteSet wider = *this;
        for (const char c : bytes) {
            wider.members_[static_cast<unsigned char>(c)] = true;
        }
        return wider;
    }

    constexpr ByteSet with_range(unsigned char first, unsigned char last) const {
        ByteSet wider = *this;
        for (std::size_t byte = first; byte <= last; ++byte) {
            wider.members_[byte] = true;
        }
        return wider;
    }

    constexpr bool contains(char c) const { return members_[static_cast<unsigned char>(c)]; }

    /// The index of the first byte of `text` that is in this set, or `text.size()` if none is.
    constexpr std::size_t distance_in(std::string_view text) const {
        std::size_t at = 0;
        // Four lookups share one branch.
        while (at + 4 <= text.size() && count_four(text.data() + at) == 0) {
            at += 4;
        }
        while (at < text.size() && !contains(text[at])) {
            ++at;
        }
        return at;
    }

    constexpr bool occurs_in(std::string_view text) const {
        return distance_in(text) != text.size();
    }

    /// Removes and returns the prefix of `text` that has no byte of this set.
    constexpr std::string_view take_until(std::string_view& text) const {
        const std::string_view taken = text.substr(0, distance_in(text));
        text.remove_prefix(taken.size());
        return taken;
    }

private:
    constexpr int count_four(const char* bytes) const {
        return static_cast<int>(contains(bytes[0])) + static_cast<int>(contains(bytes[1])) +
               static_cast<int>(contains(bytes[2])) + static_cast<int>(contains(bytes[3]));
    }

    std::array<bool, 256> members_{};
};

}  // namespace amble
