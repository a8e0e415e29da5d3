// The rules for tokens in SVG and MathML.

#include <algorithm>

#include "formats/dom/tree/builder.hpp"
#include "formats/html/content_model.hpp"

namespace amble::dom::tree {

/// The current node is not an HTML element.
bool Builder::is_for_foreign_content() const {
    const LinkedNode& current = nodes_[stack_.current()];
    const bool is_mathml = current.kind == NodeKind::mathml;
    const bool is_annotation = is_mathml && current.name == std::to_underlying(Tag::annotation_xml);
    if (is_end()) {
        return true;
    }
    if (current.holds_html) {
        return is_mathml && !is_annotation && (tag_ == Tag::mglyph || tag_ == Tag::malignmark);
    }
    return !is_annotation || tag_ != Tag::svg;
}

/// `reprocess` leaves the token to the current insertion mode.
Builder::Next Builder::in_foreign_content() {
    if (is_text()) {
        frameset_ok_ = frameset_ok_ &&
                       std::ranges::all_of(text_, [](char c) { return is_space(c) || c == '\0'; });
        insert_text(decoder_.source_has_null() ? decoder_.replace_nulls(text_, "\uFFFD") : text_);
        return Next::done;
    }
    if (is_start() ? html::breaks_out(*token_) : tag_ == Tag::br || tag_ == Tag::p) {
        while (stack_.is_in_foreign_element() && !nodes_[stack_.current()].holds_html) {
            stack_.pop();
        }
        return Next::reprocess;
    }
    if (is_start()) {
        insert_foreign(nodes_[stack_.current()].kind);
        return Next::done;
    }
    const Place place = stack_.find_foreign(decoder_.end_tag_name(*token_));
    if (place < stack_.find_html()) {
        return Next::reprocess;
    }
    stack_.pop_through(place);
    return Next::done;
}

void Builder::insert_foreign(NodeKind kind) {
    const NodeId id = create_element(kind);
    nodes_[id].holds_html = html::is_integration_point(
        *token_, kind == NodeKind::svg ? html::Namespace::svg : html::Namespace::mathml);
    attach(id);
    if (!token_->self_closing) {
        stack_.push(id);
    }
}

}  // namespace amble::dom::tree
