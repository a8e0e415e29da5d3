#include "formats/dom/tree/flatten.hpp"

#include <algorithm>

#include "formats/dom/limits.hpp"
#include "formats/html/content_model.hpp"

namespace amble::dom::tree {
namespace {

bool holds_inert_content(const LinkedNode& node) {
    return node.tag == Tag::template_element &&
           std::ranges::none_of(node.attribute_list(), [](const Attribute& attribute) {
               return attribute.name == "shadowrootmode" && html::is_shadow_root(attribute.value);
           });
}

class Flattener {
public:
    Flattener(const LinkedTree& nodes, Arena& arena) : nodes_(nodes), arena_(arena) {
        records_.reserve(nodes.size());
    }

    std::vector<NodeRecord> run() && {
        copy_subtree(LinkedTree::root);
        while (!templates_.empty()) {
            const auto [id, index] = templates_.back();
            templates_.pop_back();
            records_[index].to_content = next_index() - index;
            copy_subtree(id);
        }
        return std::move(records_);
    }

private:
    struct Parent {
        NodeId id = 0;
        std::uint32_t index = 0;
        /// 0 until it has a child.
        std::uint32_t last_child = 0;
        /// Where its children start in `siblings_`.
        std::size_t first_sibling = 0;
    };
    struct Sibling {
        std::uint32_t index = 0;
        NameId name = 0;
    };

    std::uint32_t next_index() const { return static_cast<std::uint32_t>(records_.size()); }

    void copy_subtree(NodeId root) {
        open(root);
        NodeId parent = root;
        NodeId next = nodes_[root].first_child;
        while (next != 0 || parent != root) {
            if (next == 0) {
                // Past the depth limit it has been closed already.
                if (open_.back().id == parent) {
                    close();
                }
                next = nodes_[parent].next;
                parent = nodes_[parent].parent;
            } else if (nodes_[next].kind == NodeKind::text) {
                next = copy_text(next);
            } else {
                parent = next;
                next = copy_element(parent);
            }
        }
        close();
        siblings_.clear();
    }

    /// Returns the first child that is to be copied.
    NodeId copy_element(NodeId id) {
        if (open_.size() > deepest_nesting) [[unlikely]] {
            close();
        }
        open(id);
        const LinkedNode& node = nodes_[id];
        if (node.first_child != 0 && holds_inert_content(node)) {
            templates_.emplace_back(id, open_.back().index);
            return 0;
        }
        return node.first_child;
    }

    /// Copies a run of text nodes as one, and returns the node after it.
    NodeId copy_text(NodeId id) {
        std::string_view text = nodes_[id].data;
        std::size_t size = 0;
        NodeId end = id;
        for (; end != 0 && nodes_[end].kind == NodeKind::text; end = nodes_[end].next) {
            size += nodes_[end].data.size();
        }
        if (size > text.size()) {
            char* joined = arena_.allocate<char>(size);
            text = {joined, size};
            for (; id != end; id = nodes_[id].next) {
                joined = std::ranges::copy(nodes_[id].data, joined).out;
            }
        }
        append().data = text;
        return end;
    }

    NodeRecord& append() {
        const std::uint32_t index = next_index();
        NodeRecord& record = records_.emplace_back();
        record.index = index;
        record.depth = static_cast<std::uint16_t>(open_.size());
        if (!open_.empty()) {
            Parent& parent = open_.back();
            record.to_parent = index - parent.index;
            record.to_previous = parent.last_child == 0 ? 0 : index - parent.last_child;
            parent.last_child = index;
        }
        return record;
    }

    void open(NodeId id) {
        const LinkedNode& node = nodes_[id];
        NodeRecord& record = append();
        record.data = node.data;
        record.attributes = node.attribute_list();
        record.kind = node.kind;
        record.html_tag = node.tag;
        siblings_.push_back({record.index, node.name});
        open_.push_back({.id = id, .index = record.index, .first_sibling = siblings_.size()});
        if (node.name >= type_counts_.size()) {
            type_counts_.resize(2 * std::size_t{node.name});
        }
    }

    void close() {
        const Parent& parent = open_.back();
        records_[parent.index].size = next_index() - parent.index;
        if (siblings_.size() > parent.first_sibling + 1) {
            rank(std::span(siblings_).subspan(parent.first_sibling));
        }
        siblings_.resize(parent.first_sibling);
        open_.pop_back();
    }

    /// Done once here, so that `:nth-child` never has to count siblings.
    void rank(std::span<const Sibling> siblings) {
        std::uint32_t count = 0;
        for (const auto [index, name] : siblings) {
            records_[index].among_elements.from_start = ++count;
            records_[index].among_type.from_start = ++type_counts_[name];
        }
        for (const auto [index, name] : siblings) {
            records_[index].among_elements.from_end = count--;
            records_[index].among_type.from_end = type_counts_[name]--;
        }
    }

    const LinkedTree& nodes_;
    Arena& arena_;
    std::vector<NodeRecord> records_;
    std::vector<Parent> open_;
    /// The child elements so far of each of `open_`.
    std::vector<Sibling> siblings_;
    /// By name. All zero between calls of `rank`.
    std::vector<std::uint32_t> type_counts_ = std::vector<std::uint32_t>(html::tag_count);
    /// Those whose content is yet to be copied, and the indexes of their records.
    std::vector<std::pair<NodeId, std::uint32_t>> templates_;
};

}  // namespace

std::vector<NodeRecord> flatten(const LinkedTree& nodes, Arena& arena) {
    return Flattener(nodes, arena).run();
}

}  // namespace amble::dom::tree
