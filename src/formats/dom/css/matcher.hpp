#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>

#include "formats/dom/css/program.hpp"
#include "formats/dom/node.hpp"

namespace amble::dom::css {

/// Matches one program against the nodes of one document. Each answer about a compound and an
/// element is worked out once and remembered, so there is no backtracking.
class Matcher {
public:
    explicit Matcher(const Program& program) : program_(program) {}

    bool matches(Node node) { return node.is_element() && passes_all(program_.start, node); }

private:
    enum class Answer : std::uint8_t { unknown, no, yes };
    using Step = Node (Node::*)() const;

    /// A value for each compound and node. It is paged, so that one `matches` in a large document
    /// pays only for the nodes that it visits. References stay valid.
    template <class Value>
    class Memo {
    public:
        Value& at(CompoundId id, Node node) {
            const std::uint64_t page = (std::uint64_t{id.value} << 32) | (node.index() / page_size);
            return pages_[page][node.index() % page_size];
        }

    private:
        static constexpr std::uint32_t page_size = 256;
        std::unordered_map<std::uint64_t, std::array<Value, page_size>> pages_;
    };

    bool passes_all(CompoundId id, Node node);
    bool passes(const Test& test, Node node);
    bool passes_relation(const RelationTest& test, Node node);
    bool passes_rank(const RankTest& test, Node node);

    bool is_match(CompoundId id, Node node);
    bool any_along(CompoundId id, Node node, Step step);
    bool any_child(CompoundId id, Node node);
    bool any_descendant(CompoundId id, Node node);
    std::uint32_t rank_among(CompoundId id, Node node, bool from_end);

    const Program& program_;
    /// Whether the node matches the compound.
    Memo<Answer> own_;
    /// Whether any node in the compound's relation to this one does.
    Memo<Answer> related_;
    Memo<std::uint32_t> ranks_;
};

}  // namespace amble::dom::css
