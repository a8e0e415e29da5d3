#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "formats/dom/document.hpp"

namespace amble::dom {

namespace css {
struct Program;
}

/// A list of CSS selectors. It never changes, so threads can share it, and it is cheap to copy.
///
/// It knows types, `*`, ids, classes, attributes (every operator, and the `i` and `s` flags), the
/// four combinators, `:not`, `:is`, `:where`, `:has`, `:nth-*` (with `of`), `:first-*`, `:last-*`,
/// `:only-*`, `:empty` and `:root`. Ids and classes are case-sensitive even in quirks mode.
class Selector {
public:
    static Result<Selector> parse(std::string_view text);

    /// The elements that match, in document order. Time is at worst the size of the document times
    /// that of the selector.
    std::vector<Node> select(const Document& document) const { return select(document.root()); }
    /// Those among `root` and its descendants.
    std::vector<Node> select(Node root) const;
    /// To test many elements use `select`, which shares the work between them.
    bool matches(Node node) const;

    /// As it was written.
    const std::string& text() const { return text_; }

private:
    Selector(std::string_view text, std::shared_ptr<const css::Program> program);

    std::string text_;
    std::shared_ptr<const css::Program> program_;
};

}  // namespace amble::dom
