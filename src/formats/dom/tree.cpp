#include "formats/dom/tree.hpp"

#include <gumbo.h>

#include <algorithm>
#include <iterator>
#include <string>
#include <unordered_map>

#include "base/text.hpp"
#include "formats/dom/limits.hpp"

namespace amble::dom {
namespace {

template <class T>
std::span<T* const> items_of(const GumboVector& vector) {
    return {reinterpret_cast<T* const*>(vector.data), vector.length};
}

NodeKind kind_of(const GumboElement& element) {
    switch (element.tag_namespace) {
        case GUMBO_NAMESPACE_SVG:
            return NodeKind::svg;
        case GUMBO_NAMESPACE_MATHML:
            return NodeKind::mathml;
        default:
            return NodeKind::html;
    }
}

/// gumbo keeps the name of a tag that it does not know only as a piece of the source.
std::string_view written_name(const GumboElement& element) {
    std::string_view tag(element.original_tag.data, element.original_tag.length);
    // The piece starts early if the tokenizer dropped something just before the tag.
    while (tag.starts_with("</>")) {
        tag.remove_prefix(3);
    }
    tag.remove_prefix(std::min(tag.find('<') + 1, tag.size()));
    return tag.substr(0, tag.find_first_of(" \t\n\f\r/>"));
}

std::string_view prefix_of(const GumboAttribute& attribute) {
    switch (attribute.attr_namespace) {
        case GUMBO_ATTR_NAMESPACE_XLINK:
            return "xlink:";
        case GUMBO_ATTR_NAMESPACE_XML:
            return "xml:";
        case GUMBO_ATTR_NAMESPACE_XMLNS:
            return std::string_view(attribute.name) == "xmlns" ? "" : "xmlns:";
        default:
            return "";
    }
}

/// At least as many as the copy will have.
std::size_t count_nodes(const GumboNode& root) {
    std::size_t count = 1;
    std::vector<const GumboNode*> waiting{&root};
    while (!waiting.empty()) {
        const auto children = items_of<GumboNode>(waiting.back()->v.element.children);
        waiting.pop_back();
        count += children.size();
        std::ranges::copy_if(children, std::back_inserter(waiting), [](const GumboNode* child) {
            return child->type == GUMBO_NODE_ELEMENT;
        });
    }
    return count;
}

class TreeCopier {
public:
    explicit TreeCopier(Tree& tree) : records_(tree.records), storage_(&tree.storage) {}

    Result<> copy(const GumboNode& root) {
        records_.reserve(count_nodes(root));
        open(root);
        while (!open_.empty()) {
            if (open_.size() > deepest_nesting) {
                return nested_too_deeply();
            }
            std::span<GumboNode* const>& children = open_.back().children_left;
            if (children.empty()) {
                close();
                continue;
            }
            const GumboNode& child = *children.front();
            children = children.subspan(1);
            if (child.type == GUMBO_NODE_ELEMENT || child.type == GUMBO_NODE_TEMPLATE) {
                open(child);
            } else if (child.type != GUMBO_NODE_COMMENT) {
                append({.data = keep(child.v.text.text), .line = child.v.text.start_pos.line});
            }
        }
        return {};
    }

private:
    struct OpenElement {
        std::uint32_t index = 0;
        /// 0 until it has a child: only the root has that index.
        std::uint32_t last_child = 0;
        std::span<GumboNode* const> children_left;
    };

    std::string_view keep(std::string_view text) {
        char* kept = storage_.allocate_object<char>(text.size());
        std::ranges::copy(text, kept);
        return {kept, text.size()};
    }

    std::span<const Attribute> keep_attributes(const GumboElement& element) {
        const auto originals = items_of<GumboAttribute>(element.attributes);
        auto* kept = storage_.allocate_object<Attribute>(originals.size());
        for (std::size_t i = 0; i < originals.size(); ++i) {
            const GumboAttribute& original = *originals[i];
            const std::string name = lowercase(original.name).insert(0, prefix_of(original));
            std::construct_at(kept + i, keep(name), keep(original.value));
        }
        return {kept, originals.size()};
    }

    std::uint32_t append(NodeRecord record) {
        record.index = static_cast<std::uint32_t>(records_.size());
        record.depth = static_cast<std::uint16_t>(open_.size());
        if (!open_.empty()) {
            OpenElement& parent = open_.back();
            record.to_parent = record.index - parent.index;
            record.to_previous = parent.last_child == 0 ? 0 : record.index - parent.last_child;
            parent.last_child = record.index;
        }
        records_.push_back(record);
        return record.index;
    }

    void open(const GumboNode& node) {
        const GumboElement& element = node.v.element;
        const std::uint32_t index = append({
            .data = element.tag == GUMBO_TAG_UNKNOWN ? keep(lowercase(written_name(element)))
                                                     : gumbo_normalized_tagname(element.tag),
            .attributes = keep_attributes(element),
            .line = element.start_pos.line,
            .kind = kind_of(element),
            .is_implied = (node.parse_flags & GUMBO_INSERTION_BY_PARSER) != 0,
        });
        open_.push_back({.index = index});
        if (node.type != GUMBO_NODE_TEMPLATE) {
            open_.back().children_left = items_of<GumboNode>(element.children);
        }
    }

    void close() {
        NodeRecord& record = records_[open_.back().index];
        record.size = static_cast<std::uint32_t>(records_.size()) - record.index;
        open_.pop_back();
        rank_children(Node(&record));
    }

    /// Done once here, so that `:nth-child` never has to count siblings.
    void rank_children(Node parent) {
        siblings_.clear();
        for (const Node child : parent.children()) {
            if (child.is_element()) {
                siblings_.push_back(&records_[child.index()]);
            }
        }
        if (siblings_.size() < 2) {
            return;
        }
        std::uint32_t count = 0;
        for (NodeRecord* sibling : siblings_) {
            sibling->among_elements.from_start = ++count;
            sibling->among_type.from_start = ++type_counts_[sibling->data];
        }
        for (NodeRecord* sibling : siblings_) {
            sibling->among_elements.from_end = count--;
            sibling->among_type.from_end = type_counts_[sibling->data]--;
        }
    }

    std::vector<NodeRecord>& records_;
    std::pmr::polymorphic_allocator<> storage_;
    std::vector<OpenElement> open_;
    std::vector<NodeRecord*> siblings_;
    /// All zero between calls of `rank_children`.
    std::unordered_map<std::string_view, std::uint32_t> type_counts_;
};

}  // namespace

Result<std::unique_ptr<Tree>> copy_tree(const GumboInternalNode& root) {
    auto tree = std::make_unique<Tree>();
    if (const Result<> copied = TreeCopier(*tree).copy(root); !copied) {
        return std::unexpected(copied.error());
    }
    return tree;
}

}  // namespace amble::dom
