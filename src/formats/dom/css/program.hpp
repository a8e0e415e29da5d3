#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/id.hpp"

// A parsed selector. Combinators and `:has` both become a test of a related element:
// `a > b` is "b, whose parent is a", and `a:has(> b)` is "a, with a child that is b".
namespace amble::dom::css {

/// An index into `Program::compounds`.
using CompoundId = Id<struct CompoundTag>;

struct TagTest {
    std::string name;
};

struct AttributeTest {
    enum class Operator { present, equals, has_word, dash_prefix, prefix, suffix, substring };

    std::string name;
    Operator op = Operator::present;
    /// In lower case if `ignores_case`.
    std::string value{};
    bool ignores_case = false;
};

/// Passes the elements whose rank is `step * n + offset` for some n from 0 up.
struct RankTest {
    std::int64_t step = 0;
    std::int64_t offset = 1;
    bool from_end = false;
    bool among_type = false;
    /// Counts only the siblings that match this.
    std::optional<CompoundId> among{};
};

struct EmptyTest {};
struct RootTest {};

struct ListTest {
    std::vector<CompoundId> any_of;
    bool is_negated = false;
};

enum class Relation { parent, ancestor, previous, earlier, child, descendant, next, later };

struct RelationTest {
    Relation relation = Relation::parent;
    /// No other test refers to this compound.
    CompoundId other;
};

using Test =
    std::variant<TagTest, AttributeTest, RankTest, EmptyTest, RootTest, ListTest, RelationTest>;

/// An element must pass them all.
using Compound = std::vector<Test>;

struct Program {
    std::vector<Compound> compounds;
    CompoundId start;
};

}  // namespace amble::dom::css
