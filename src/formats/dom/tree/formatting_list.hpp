#pragma once

#include <vector>

#include "formats/dom/tree/linked_tree.hpp"

namespace amble::dom::tree {

/// The list of active formatting elements. At most `most_reopened` follow the last marker, and no
/// search goes past that marker.
class FormattingList {
public:
    explicit FormattingList(LinkedTree& nodes) : nodes_(nodes) { push_marker(); }

    /// Applies the Noah's Ark clause: of four that are alike, the earliest is dropped.
    void push(NodeId id);
    void push_marker() { entries_.emplace_back(); }
    void clear_to_marker();

    /// The last one after the last marker, or 0.
    NodeId find(Tag tag) const;
    /// These three do nothing unless `id` follows the last marker.
    void remove(NodeId id);
    void replace(NodeId id, NodeId clone);
    void move_after(NodeId id, NodeId bookmark);

    bool ends_in_closed_element() const { return is_closed(entries_.back()); }
    /// The closed elements at its end, in order.
    std::vector<NodeId> closed_elements() const;

private:
    struct Entry {
        /// 0 for a marker.
        NodeId node = 0;
        Tag tag = Tag::other;
        /// Of the attributes in any order; 0 until it is needed.
        std::uint64_t digest = 0;
    };
    using Iterator = std::vector<Entry>::iterator;

    bool is_closed(const Entry& entry) const {
        return entry.node != 0 && nodes_[entry.node].place == 0;
    }
    /// The last marker if it is not found.
    Iterator locate(NodeId id);
    std::uint64_t digest_of(Entry& entry) const;

    LinkedTree& nodes_;
    /// Starts with a marker that is never cleared.
    std::vector<Entry> entries_;
};

}  // namespace amble::dom::tree
