#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace amble {

/// A size.
struct Bytes {
    std::uint64_t count = 0;

    static constexpr Bytes unlimited() { return {std::numeric_limits<std::uint64_t>::max()}; }

    auto operator<=>(const Bytes&) const = default;

    constexpr Bytes& operator+=(Bytes other) {
        count += other.count;
        return *this;
    }
    constexpr Bytes& operator-=(Bytes other) {
        count -= other.count;
        return *this;
    }
    friend constexpr Bytes operator+(Bytes a, Bytes b) { return a += b; }
    friend constexpr Bytes operator-(Bytes a, Bytes b) { return a -= b; }
    /// Stops at `unlimited()`.
    friend constexpr Bytes operator*(Bytes size, std::uint64_t times) {
        const bool overflows = times != 0 && size.count > unlimited().count / times;
        return overflows ? unlimited() : Bytes{size.count * times};
    }
};

constexpr Bytes size_of(std::string_view data) {
    return {data.size()};
}
constexpr Bytes kilobytes(std::uint64_t count) {
    return {count * 1000};
}
constexpr Bytes megabytes(std::uint64_t count) {
    return {count * 1000 * 1000};
}
constexpr Bytes kibibytes(std::uint64_t count) {
    return {count * 1024};
}
constexpr Bytes mebibytes(std::uint64_t count) {
    return {count * 1024 * 1024};
}

/// Reads `5MB`, `512KiB` or bare bytes.
Result<Bytes> parse_bytes(std::string_view text);
/// For people, in decimal units: "512 B", "41.3 KB", "5 MB".
std::string format_bytes(Bytes size);

}  // namespace amble
