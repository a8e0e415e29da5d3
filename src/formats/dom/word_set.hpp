#pragma once

#include <string_view>

#include "formats/dom/name_table.hpp"

namespace amble::dom {

/// A fixed list of names.
class WordSet {
public:
    /// `names` is a literal, with spaces between them.
    explicit WordSet(std::string_view names) : table_({{true, names}}) {}

    bool has(std::string_view name) const { return table_[name]; }

private:
    NameTable<bool> table_;
};

}  // namespace amble::dom
