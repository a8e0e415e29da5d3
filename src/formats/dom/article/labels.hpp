#pragma once

#include "formats/dom/article/survey.hpp"

// Short lines that are known by their words, since an editor types them into the article itself.
namespace amble::dom::article {

enum class Label {
    none,
    /// "Advertisement", or "Read also:" and a link.
    clutter,
    /// "Photo: A. Adams"
    credit,
};

/// `block` is a block with no other inside it.
Label label_of(Node block, const Facts& facts);

}  // namespace amble::dom::article
