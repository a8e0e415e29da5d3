#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "formats/dom/node.hpp"

namespace amble::dom {

struct Tree;

/// A page's tree, as a browser with scripts off would build it, without comments and without the
/// contents of `template`. It never changes, so threads can share it.
class Document {
public:
    /// Fails only for a page past dom/limits.hpp, or one that would cost too much time or memory.
    /// `text_without_tree` can still read such a page.
    static Result<Document> parse(std::string_view utf8);

    Document(Document&& other) noexcept;
    Document& operator=(Document&& other) noexcept;
    ~Document();

    /// The `html` element.
    Node root() const;
    Node head() const;
    /// Null in a page of frames.
    Node body() const;
    /// Every node, in document order.
    NodeRange nodes() const { return root().subtree(); }
    std::size_t size() const { return root().size(); }
    /// The HTML elements named `tag`, in document order.
    std::vector<Node> elements(std::string_view tag) const;

    /// The text of the first HTML `title`, with white space collapsed.
    std::string title() const;

private:
    explicit Document(std::unique_ptr<const Tree> tree);

    std::unique_ptr<const Tree> tree_;
};

}  // namespace amble::dom
