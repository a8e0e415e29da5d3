#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace amble::diff {

/// Equal strings have equal symbols.
using Symbol = std::uint32_t;

/// Numbers distinct strings from 0, in the order met. It is one flat table, because a node for each
/// of a million lines costs more than the rest of their diff.
class SymbolTable {
public:
    /// It can hold `most` strings, which must outlive it.
    explicit SymbolTable(std::size_t most);

    Symbol symbol_of(std::string_view text);
    std::size_t size() const { return texts_.size(); }

private:
    std::vector<std::string_view> texts_;
    /// A symbol plus 1, or 0 if free.
    std::vector<Symbol> slots_;
};

}  // namespace amble::diff
