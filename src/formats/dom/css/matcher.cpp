#include "formats/dom/css/matcher.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace amble::dom::css {
namespace {

using Operator = AttributeTest::Operator;

bool has_word(std::string_view list, std::string_view wanted) {
    while (!(list = trim(list)).empty()) {
        const std::string_view word(list.begin(), std::ranges::find_if(list, is_space));
        if (word == wanted) {
            return true;
        }
        list.remove_prefix(word.size());
    }
    return false;
}

bool compare(std::string_view value, Operator op, std::string_view wanted) {
    switch (op) {
        case Operator::present:
            return true;
        case Operator::equals:
            return value == wanted;
        case Operator::has_word:
            return has_word(value, wanted);
        case Operator::dash_prefix:
            return value == wanted || (value.starts_with(wanted) && value[wanted.size()] == '-');
        case Operator::prefix:
            return !wanted.empty() && value.starts_with(wanted);
        case Operator::suffix:
            return !wanted.empty() && value.ends_with(wanted);
        case Operator::substring:
            return !wanted.empty() && value.contains(wanted);
    }
    return false;
}

bool passes_attribute(const AttributeTest& test, Node node) {
    const std::optional<std::string_view> value = node.attribute(test.name);
    if (!value) {
        return false;
    }
    return test.ignores_case ? compare(lowercase(*value), test.op, test.value)
                             : compare(*value, test.op, test.value);
}

bool fits_formula(const RankTest& test, std::int64_t rank) {
    const std::int64_t distance = rank - test.offset;
    if (test.step == 0) {
        return distance == 0;
    }
    return distance % test.step == 0 && distance / test.step >= 0;
}

}  // namespace

// NOLINTBEGIN(misc-no-recursion): it follows the selector, of at most `most_compounds`, not the
// tree

bool Matcher::passes_all(CompoundId id, Node node) {
    return std::ranges::all_of(program_.compounds[id.value],
                               [&](const Test& test) { return passes(test, node); });
}

bool Matcher::passes(const Test& test, Node node) {
    if (const auto* tag = std::get_if<TagTest>(&test)) {
        return node.tag() == tag->name;
    }
    if (const auto* attribute = std::get_if<AttributeTest>(&test)) {
        return passes_attribute(*attribute, node);
    }
    if (const auto* list = std::get_if<ListTest>(&test)) {
        const auto is_passed = [&](CompoundId id) { return passes_all(id, node); };
        return std::ranges::any_of(list->any_of, is_passed) != list->is_negated;
    }
    if (const auto* relation = std::get_if<RelationTest>(&test)) {
        return passes_relation(*relation, node);
    }
    if (const auto* rank = std::get_if<RankTest>(&test)) {
        return passes_rank(*rank, node);
    }
    return std::holds_alternative<RootTest>(test) ? !node.parent() : !node.first_child();
}

bool Matcher::passes_relation(const RelationTest& test, Node node) {
    switch (test.relation) {
        case Relation::parent:
            return is_match(test.other, node.parent());
        case Relation::previous:
            return is_match(test.other, node.previous_element());
        case Relation::next:
            return is_match(test.other, node.next_element());
        case Relation::ancestor:
            return any_along(test.other, node, &Node::parent);
        case Relation::earlier:
            return any_along(test.other, node, &Node::previous_element);
        case Relation::later:
            return any_along(test.other, node, &Node::next_element);
        case Relation::child:
            return any_child(test.other, node);
        case Relation::descendant:
            return any_descendant(test.other, node);
    }
    return false;
}

bool Matcher::passes_rank(const RankTest& test, Node node) {
    if (test.among) {
        return is_match(*test.among, node) &&
               fits_formula(test, rank_among(*test.among, node, test.from_end));
    }
    const Rank rank = test.among_type ? node.rank_among_type() : node.rank_among_elements();
    return fits_formula(test, test.from_end ? rank.from_end : rank.from_start);
}

bool Matcher::is_match(CompoundId id, Node node) {
    if (!node || node.is_text()) {
        return false;
    }
    Answer& answer = own_.at(id, node);
    if (answer == Answer::unknown) {
        answer = passes_all(id, node) ? Answer::yes : Answer::no;
    }
    return answer == Answer::yes;
}

/// Steps until the answer is known. It is the same for every node that was passed on the way.
bool Matcher::any_along(CompoundId id, Node node, Step step) {
    Node last = node;
    while (related_.at(id, last) == Answer::unknown) {
        const Node next = (last.*step)();
        if (!next || is_match(id, next)) {
            related_.at(id, last) = next ? Answer::yes : Answer::no;
        } else {
            last = next;
        }
    }
    const Answer answer = related_.at(id, last);
    for (; node != last; node = (node.*step)()) {
        related_.at(id, node) = answer;
    }
    return answer == Answer::yes;
}

bool Matcher::any_child(CompoundId id, Node node) {
    return std::ranges::any_of(node.children(), [&](Node child) { return is_match(id, child); });
}

/// Settles the whole subtree from its leaves up, and skips the parts that are settled already.
bool Matcher::any_descendant(CompoundId id, Node node) {
    const auto is_unsettled = [&](Node inner) { return related_.at(id, inner) == Answer::unknown; };
    const auto leads_to_match = [&](Node child) {
        return related_.at(id, child) == Answer::yes || is_match(id, child);
    };
    walk(node, is_unsettled, [&](Node inner) {
        const bool found = std::ranges::any_of(inner.children(), leads_to_match);
        related_.at(id, inner) = found ? Answer::yes : Answer::no;
    });
    return related_.at(id, node) == Answer::yes;
}

/// `node` matches the compound. Its siblings that do too are all ranked at once.
std::uint32_t Matcher::rank_among(CompoundId id, Node node, bool from_end) {
    if (!node.parent()) {
        return 1;
    }
    if (ranks_.at(id, node) == 0) {
        std::vector<Node> peers;
        for (const Node sibling : node.parent().children()) {
            if (is_match(id, sibling)) {
                peers.push_back(sibling);
            }
        }
        if (from_end) {
            std::ranges::reverse(peers);
        }
        std::uint32_t rank = 0;
        for (const Node peer : peers) {
            ranks_.at(id, peer) = ++rank;
        }
    }
    return ranks_.at(id, node);
}

// NOLINTEND(misc-no-recursion)

}  // namespace amble::dom::css
