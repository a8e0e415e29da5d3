// The "in body" insertion mode: end tags.

#include "formats/dom/tree/builder.hpp"

namespace amble::dom::tree {

Builder::Next Builder::body_end_tag() {
    using enum Tag;
    if (category::formatting.contains(tag_)) {
        adoption_agency();
        return Next::done;
    }
    // clang-format off
    switch (tag_) {
        case body: case html:
            mode_ = stack_.in_scope(body) ? Mode::after_body : mode_;
            break;
        case template_element:
            template_end_tag();
            break;
        case form:
            form_end_tag();
            break;
        case p:
            if (!stack_.in_button_scope(p)) {
                insert_implied(p);
            }
            close_p_in_button_scope();
            break;
        case li:
            if (stack_.in_list_item_scope(li)) {
                stack_.pop_through(stack_.find(li));
            }
            break;
        case h1: case h2: case h3: case h4: case h5: case h6:
            close_in_scope(stack_.find({h1, h2, h3, h4, h5, h6}));
            break;
        case applet: case marquee: case object:
            if (close_in_scope(stack_.find(tag_))) {
                formatting_.clear_to_marker();
            }
            break;
        case br:
            reconstruct_formatting();
            attach(create_implied(br));
            frameset_ok_ = false;
            break;
        case button: case dd: case dt: case listing: case pre: case select:
            close_in_scope(stack_.find(tag_));
            break;
        default:
            if (category::block.contains(tag_)) {
                close_in_scope(stack_.find(tag_));
            } else {
                any_other_end_tag();
            }
    }
    // clang-format on
    return Next::done;
}

void Builder::form_end_tag() {
    if (has_open_template()) {
        close_in_scope(stack_.find(Tag::form));
        return;
    }
    // Only one form can be closed this way at a time, so no element is moved down twice.
    const Place place = nodes_[std::exchange(form_, 0)].place;
    if (stack_.in_scope(place)) {
        generate_implied_end_tags();
        stack_.remove(place);
    }
}

void Builder::any_other_end_tag() {
    const Place place = stack_.find(decoder_.end_tag_name(*token_));
    if (place >= stack_.find_special()) {
        stack_.pop_through(place);
    }
}

}  // namespace amble::dom::tree
