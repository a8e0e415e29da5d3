#include "formats/dom/tree/formatting_list.hpp"

#include <algorithm>
#include <bit>

#include "base/hash.hpp"
#include "formats/dom/limits.hpp"

namespace amble::dom::tree {

void FormattingList::push(NodeId id) {
    Entry added{.node = id, .tag = nodes_[id].tag};
    std::size_t count = 0;
    std::size_t alike = 0;
    NodeId earliest = 0;
    for (auto entry = entries_.rbegin(); entry->node != 0 && alike < 3; ++entry, ++count) {
        earliest = entry->node;
        alike += entry->tag == added.tag && digest_of(*entry) == digest_of(added) ? 1U : 0U;
    }
    if (alike == 3 || count == most_reopened) {
        remove(earliest);
    }
    entries_.push_back(added);
    nodes_[id].is_active = true;
}

void FormattingList::clear_to_marker() {
    for (; entries_.back().node != 0; entries_.pop_back()) {
        nodes_[entries_.back().node].is_active = false;
    }
    if (entries_.size() > 1) {
        entries_.pop_back();
    }
}

NodeId FormattingList::find(Tag tag) const {
    auto entry = entries_.rbegin();
    while (entry->node != 0 && entry->tag != tag) {
        ++entry;
    }
    return entry->node;
}

void FormattingList::remove(NodeId id) {
    if (const auto entry = locate(id); entry->node != 0) {
        nodes_[id].is_active = false;
        entries_.erase(entry);
    }
}

void FormattingList::replace(NodeId id, NodeId clone) {
    if (const auto entry = locate(id); entry->node != 0) {
        nodes_[id].is_active = false;
        nodes_[clone].is_active = true;
        entry->node = clone;
    }
}

void FormattingList::move_after(NodeId id, NodeId bookmark) {
    if (const auto entry = locate(id); entry->node != 0) {
        const Entry moved = *entry;
        entries_.erase(entry);
        entries_.insert(locate(bookmark) + 1, moved);
    }
}

std::vector<NodeId> FormattingList::closed_elements() const {
    std::vector<NodeId> closed;
    for (auto entry = entries_.rbegin(); is_closed(*entry); ++entry) {
        closed.push_back(entry->node);
    }
    std::ranges::reverse(closed);
    return closed;
}

FormattingList::Iterator FormattingList::locate(NodeId id) {
    auto entry = entries_.end() - 1;
    while (entry->node != 0 && entry->node != id) {
        --entry;
    }
    return entry;
}

std::uint64_t FormattingList::digest_of(Entry& entry) const {
    if (entry.digest == 0) {
        for (const Attribute& attribute : nodes_[entry.node].attribute_list()) {
            entry.digest += (hash64(attribute.name) | 1) * std::rotl(hash64(attribute.value), 31);
        }
    }
    return entry.digest;
}

}  // namespace amble::dom::tree
