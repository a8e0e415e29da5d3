#include "store/seen_set.hpp"

#include <utility>

namespace amble {
namespace {

constexpr std::uint64_t value_bits = 0xff;

}  // namespace

std::size_t SeenSet::Table::find(std::uint64_t tag) const {
    // Multiplying maps the tag's top half onto any size of table, without a division.
    std::size_t at = ((tag >> 32) * slots.size()) >> 32;
    while (slots[at] != 0 && (slots[at] & ~value_bits) != tag) {
        at = at + 1 == slots.size() ? 0 : at + 1;
    }
    return at;
}

void SeenSet::Table::grow() {
    const auto old = std::exchange(slots, std::vector<std::uint64_t>(slots.size() * 3 / 2));
    for (const std::uint64_t slot : old) {
        if (slot != 0) {
            slots[find(slot & ~value_bits)] = slot;
        }
    }
}

std::uint8_t SeenSet::get(UrlKey key) const {
    const Table& table = tables_[key.value >> 56];
    return static_cast<std::uint8_t>(table.slots[table.find(key.value << 8)] & value_bits);
}

void SeenSet::set(UrlKey key, std::uint8_t value) {
    Table& table = tables_[key.value >> 56];
    std::uint64_t& slot = table.slots[table.find(key.value << 8)];
    table.used += slot == 0 ? 1 : 0;
    slot = (key.value << 8) | value;
    if (table.used * 8 >= table.slots.size() * 7) {
        table.grow();
    }
}

}  // namespace amble
