#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

namespace amble {

/// A small value for each of many millions of hashes, in 9 to 14 bytes each.
///
/// A key's top byte picks one of 256 open-addressed tables, which leaves room for a byte in the
/// same 64-bit slot. A wider value takes the place of the key's lowest bits, so a hit must then be
/// checked. Tables grow one at a time, so growing never doubles the memory.
template <std::unsigned_integral Value>
class KeyMap {
public:
    /// 0 for a key that was never set.
    Value get(std::uint64_t key) const {
        const Table& table = tables_[key >> 56];
        return static_cast<Value>(table.slots[table.find(tag_of(key))] & value_bits);
    }

    /// `value` must not be 0.
    void set(std::uint64_t key, Value value) {
        Table& table = tables_[key >> 56];
        std::uint64_t& slot = table.slots[table.find(tag_of(key))];
        table.used += slot == 0 ? 1 : 0;
        slot = tag_of(key) | value;
        if (table.used * 8 >= table.slots.size() * 7) {
            table.grow();
        }
    }

private:
    static_assert(sizeof(Value) <= 4);
    static constexpr std::uint64_t value_bits = std::numeric_limits<Value>::max();

    static std::uint64_t tag_of(std::uint64_t key) { return (key << 8) & ~value_bits; }

    struct Table {
        std::vector<std::uint64_t> slots = std::vector<std::uint64_t>(8);
        std::size_t used = 0;

        /// The slot that holds `tag`, or the empty one where it belongs.
        std::size_t find(std::uint64_t tag) const {
            // Multiplying maps the tag's top half onto any size of table, without a division.
            std::size_t at = ((tag >> 32) * slots.size()) >> 32;
            while (slots[at] != 0 && (slots[at] & ~value_bits) != tag) {
                at = at + 1 == slots.size() ? 0 : at + 1;
            }
            return at;
        }

        void grow() {
            const auto old = std::exchange(slots, std::vector<std::uint64_t>(slots.size() * 3 / 2));
            for (const std::uint64_t slot : old) {
                if (slot != 0) {
                    slots[find(slot & ~value_bits)] = slot;
                }
            }
        }
    };

    std::array<Table, 256> tables_;
};

}  // namespace amble
