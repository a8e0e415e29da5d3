// Formatting elements, such as `b` and `a`: reopening those that a block has closed, and untangling
// those that overlap one. Both copy elements, so both count against `repair_allowance`.

#include <algorithm>

#include "formats/dom/tree/builder.hpp"

namespace amble::dom::tree {
namespace {

constexpr int most_adoptions = 8;
constexpr int most_clones_per_adoption = 3;
/// What a copy costs besides its attributes.
constexpr Bytes cost_of_node{64};
/// What it costs to move an entry of the stack.
constexpr Bytes cost_of_move{2};

}  // namespace

void Builder::formatting_start_tag() {
    if (const NodeId link = tag_ == Tag::a ? formatting_.find(Tag::a) : 0) {
        adoption_agency();
        formatting_.remove(link);
        if (const Place place = nodes_[link].place; place != 0 && may_repair()) {
            repaired_ += cost_of_move * (stack_.top() - place);
            stack_.remove(place);
        }
    }
    reconstruct_formatting();
    if (tag_ == Tag::nobr && stack_.in_scope(Tag::nobr)) {
        adoption_agency();
        reconstruct_formatting();
    }
    formatting_.push(insert_element());
}

void Builder::reopen_formatting() {
    for (const NodeId closed : formatting_.closed_elements()) {
        if (may_repair()) {
            formatting_.replace(closed, open(clone_for_repair(closed)));
        } else {
            formatting_.remove(closed);
        }
    }
}

/// A copy shares its attributes, but whoever reads the tree pays for them again.
NodeId Builder::clone_for_repair(NodeId id) {
    repaired_ += cost_of_node;
    for (const Attribute& attribute : nodes_[id].attribute_list()) {
        repaired_ += size_of(attribute.name) + size_of(attribute.value);
    }
    return nodes_.clone(id);
}

void Builder::adoption_agency() {
    if (stack_.current_tag() == tag_ && !nodes_[stack_.current()].is_active) {
        stack_.pop();
        return;
    }
    for (int round = 0; round < most_adoptions; ++round) {
        const NodeId element = formatting_.find(tag_);
        if (element == 0) {
            any_other_end_tag();
            return;
        }
        const Place place = nodes_[element].place;
        if (place != 0 && !stack_.in_scope(place)) {
            return;
        }
        const bool overlaps_block = place != 0 && place < stack_.find_special();
        if (!overlaps_block || !may_repair()) {
            if (place != 0 && !overlaps_block) {
                stack_.pop_through(place);
            }
            formatting_.remove(element);
            return;
        }
        adopt(element);
    }
}

/// One round of the outer loop: moves the first block inside `element` out of it, and wraps what
/// that block holds in a copy of `element`.
void Builder::adopt(NodeId element) {
    const Place place = nodes_[element].place;
    Place block_place = place + 1;
    while (!stack_.is_special(block_place)) {
        ++block_place;
    }
    const NodeId furthest_block = stack_.at(block_place);
    repaired_ += cost_of_move * (stack_.top() - place);

    // What the stack is to hold in place of `element` and all inside it, innermost first.
    std::vector<NodeId> reopened;
    for (Place at = stack_.top(); at > block_place; --at) {
        reopened.push_back(stack_.at(at));
    }
    const NodeId wrapper = clone_for_repair(element);
    reopened.insert(reopened.end(), {wrapper, furthest_block});

    NodeId last = furthest_block;
    for (Place at = block_place - 1; at > place; --at) {
        const NodeId node = stack_.at(at);
        if (block_place - at > most_clones_per_adoption && nodes_[node].is_active) {
            formatting_.remove(node);
        }
        if (!nodes_[node].is_active) {
            continue;
        }
        const NodeId clone = clone_for_repair(node);
        formatting_.replace(node, clone);
        if (last == furthest_block) {
            formatting_.move_after(element, clone);
        }
        nodes_.detach(last);
        nodes_.insert(clone, last);
        reopened.push_back(last = clone);
    }
    nodes_.detach(last);
    const Position position = appropriate_place(stack_.at(place - 1));
    nodes_.insert(position.parent, last, position.before);

    nodes_.move_children(furthest_block, wrapper);
    nodes_.insert(furthest_block, wrapper);
    formatting_.replace(element, wrapper);
    stack_.pop_through(place);
    std::for_each(reopened.rbegin(), reopened.rend(), [&](NodeId id) { stack_.push(id); });
}

}  // namespace amble::dom::tree
