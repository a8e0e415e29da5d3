#pragma once

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "formats/dom/tree/categories.hpp"
#include "formats/dom/tree/linked_tree.hpp"

namespace amble::dom::tree {

/// A position in the stack: 1 is the `html` element, higher is further in, and 0 is none.
using Place = std::uint32_t;

/// The stack of open elements. Where the standard searches it, this compares two places instead:
/// it knows the innermost element of each name, and each entry knows the nearest boundaries.
class ElementStack {
public:
    explicit ElementStack(LinkedTree& nodes) : nodes_(nodes), innermost_(2 * html::tag_count) {
        entries_.reserve(64);
        entries_.emplace_back();
    }

    Place top() const { return static_cast<Place>(entries_.size() - 1); }
    NodeId at(Place place) const { return entries_[place].node; }
    NodeId current() const { return entries_.back().node; }
    /// `other` unless the current node is an HTML element.
    Tag current_tag() const { return entries_.back().tag; }
    bool is_in_foreign_element() const { return entries_.back().html != top(); }

    /// Each finds the innermost.
    Place find(NameId name) const { return in_slot(2 * std::size_t{name}); }
    Place find(Tag tag) const { return innermost_[2 * std::size_t{std::to_underlying(tag)}]; }
    Place find(std::initializer_list<Tag> tags) const {
        Place place = 0;
        for (const Tag tag : tags) {
            place = std::max(place, find(tag));
        }
        return place;
    }
    Place find_foreign(NameId name) const { return in_slot((2 * std::size_t{name}) + 1); }
    Place find_html() const { return entries_.back().html; }
    Place find_special() const { return entries_.back().special; }
    /// The special element at which the search for an open list item ends.
    Place find_item_boundary() const { return entries_.back().item_boundary; }
    bool is_special(Place place) const { return entries_[place].special == place; }

    bool in_scope(Place place) const { return place >= entries_.back().scope_boundary; }
    bool in_scope(Tag tag) const { return in_scope(find(tag)); }
    bool in_button_scope(Tag tag) const { return in_scope(tag) && find(tag) > find(Tag::button); }
    bool in_list_item_scope(Tag tag) const {
        return in_scope(tag) && find(tag) > find({Tag::ol, Tag::ul});
    }
    bool in_table_scope(Place place) const {
        return place != 0 && place >= find({Tag::table, Tag::template_element});
    }

    void push(NodeId id);
    void pop() {
        const Entry& entry = entries_.back();
        innermost_[entry.slot] = entry.same_name;
        nodes_[entry.node].place = 0;
        entries_.pop_back();
    }
    /// Pops the element at `place`, which is not 0, and all inside it.
    void pop_through(Place place) {
        while (top() >= place) {
            pop();
        }
    }
    /// Takes time in proportion to the number of elements inside it.
    void remove(Place place);

private:
    struct Entry {
        NodeId node = 0;
        /// Its index of `innermost_`, and what stood there before.
        std::uint32_t slot = 0;
        Place same_name = 0;
        /// The nearest of each kind, itself included.
        Place html = 0;
        Place special = 0;
        Place item_boundary = 0;
        Place scope_boundary = 0;
        Tag tag = Tag::other;
    };

    Place in_slot(std::size_t slot) const {
        return slot < innermost_.size() ? innermost_[slot] : 0;
    }

    LinkedTree& nodes_;
    std::vector<Entry> entries_;
    /// Two for each name: for HTML, and for SVG or MathML.
    std::vector<Place> innermost_;
};

}  // namespace amble::dom::tree
