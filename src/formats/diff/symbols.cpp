#include "formats/diff/symbols.hpp"

#include <bit>
#include <random>

#include "base/hash.hpp"

namespace amble::diff {
namespace {

/// A random multiplier, so that a hostile page cannot choose lines that collide in the table.
std::uint64_t hash_multiplier() {
    static const std::uint64_t factor = [] {
        std::random_device device;
        return std::uniform_int_distribution<std::uint64_t>()(device) | 1;
    }();
    return factor;
}

}  // namespace

SymbolTable::SymbolTable(std::size_t most) : slots_(std::bit_ceil((2 * most) + 2)) {}

Symbol SymbolTable::symbol_of(std::string_view text) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = (hash64(text) * hash_multiplier()) >> std::countl_zero(std::uint64_t{mask});
    while (slots_[slot] != 0 && texts_[slots_[slot] - 1] != text) {
        slot = (slot + 1) & mask;
    }
    if (slots_[slot] == 0) {
        texts_.push_back(text);
        slots_[slot] = static_cast<Symbol>(texts_.size());
    }
    return slots_[slot] - 1;
}

}  // namespace amble::diff
