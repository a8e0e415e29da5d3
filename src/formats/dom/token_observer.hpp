#pragma once

#include "formats/html/token.hpp"

namespace amble::dom {

/// Where the parser stood once it had taken a token.
struct TokenContext {
    /// Inside a `template`, or at its start tag.
    bool in_template = false;
    /// The token is the text of an element such as `script` or `title`, or its start tag.
    bool in_raw_text = false;
    /// The token went into SVG or MathML.
    bool is_foreign = false;
};

/// Sees each token as the tree is built, for questions about the order of tags that the tree
/// cannot answer. That saves tokenizing the page again.
class TokenObserver {
public:
    virtual ~TokenObserver() = default;

    virtual void take(const html::Token& token, TokenContext context) = 0;
};

}  // namespace amble::dom
