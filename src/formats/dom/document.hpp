#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "formats/dom/node.hpp"

namespace amble::dom {

class TokenObserver;
struct Tree;

/// A page's tree, as a browser with scripts off would build it, without comments or DOCTYPE. It
/// never changes, so threads can share it.
class Document {
public:
    /// Takes linear time. Fails only for a page past `largest_document` or `most_nodes`, which
    /// `parse_part` can still read.
    static Result<Document> parse(std::string_view utf8, TokenObserver* observer = nullptr);
    /// Takes as much off the front of `utf8` as makes a tree of `most_nodes`, and parses that as if
    /// it were a whole page. The text must outlive the result.
    static Document parse_part(std::string_view& utf8);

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
