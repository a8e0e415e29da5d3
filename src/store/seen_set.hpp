#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "store/page_rows.hpp"

namespace amble {

/// One byte for each of many millions of URLs, in 9 to 14 bytes a URL.
///
/// A key's top byte picks one of 256 open-addressed tables, which leaves room for the value in
/// the same 64-bit slot. Tables grow one at a time, so growing never doubles the memory.
class SeenSet {
public:
    /// 0 for a key that was never set.
    std::uint8_t get(UrlKey key) const;
    /// `value` must not be 0.
    void set(UrlKey key, std::uint8_t value);

private:
    struct Table {
        std::vector<std::uint64_t> slots = std::vector<std::uint64_t>(8);
        std::size_t used = 0;

        /// The slot that holds `tag`, or the empty one where it belongs.
        std::size_t find(std::uint64_t tag) const;
        void grow();
    };

    std::array<Table, 256> tables_;
};

}  // namespace amble
