// The insertion modes from "initial" to "after head", and "text".

#include "formats/dom/tree/builder.hpp"

namespace amble::dom::tree {

bool Builder::is_ignored_before_body() const {
    return is_end() && tag_ != Tag::body && tag_ != Tag::html && tag_ != Tag::br;
}

Builder::Next Builder::initial() {
    if (is_text()) {
        take_leading_space();
        return text_.empty() ? Next::done : reprocess_in(Mode::before_html);
    }
    return reprocess_in(Mode::before_html);
}

/// The `html` element is there from the start, and the next mode ignores the same tokens.
Builder::Next Builder::before_html() {
    return reprocess_in(Mode::before_head);
}

Builder::Next Builder::before_head() {
    if (is_text()) {
        take_leading_space();
        if (text_.empty()) {
            return Next::done;
        }
    } else if (is_start(Tag::html)) {
        return in_body();
    } else if (is_start(Tag::head)) {
        head_ = insert_element();
        return continue_in(Mode::in_head);
    } else if (is_ignored_before_body() && tag_ != Tag::head) {
        return Next::done;
    }
    head_ = insert_implied(Tag::head);
    return reprocess_in(Mode::in_head);
}

Builder::Next Builder::in_head() {
    if (is_text()) {
        insert_text(take_leading_space());
        if (text_.empty()) {
            return Next::done;
        }
    } else if (is_start(Tag::html) || is_end(Tag::template_element) ||
               (is_start() && category::metadata.contains(tag_))) {
        return in_body();
    } else if (is_start(Tag::noscript)) {
        insert_element();
        return continue_in(Mode::in_head_noscript);
    } else if (is_end(Tag::head)) {
        stack_.pop();
        return continue_in(Mode::after_head);
    } else if (is_start(Tag::head) || is_ignored_before_body()) {
        return Next::done;
    }
    stack_.pop();
    return reprocess_in(Mode::after_head);
}

/// The rules of "in head" that other modes use too.
void Builder::metadata_start_tag() {
    switch (tag_) {
        case Tag::noframes:
        case Tag::script:
        case Tag::style:
        case Tag::title:
            insert_raw_text_element();
            break;
        case Tag::template_element:
            insert_element();
            formatting_.push_marker();
            frameset_ok_ = false;
            template_modes_.push_back(mode_ = Mode::in_template);
            break;
        default:
            insert_void();
    }
}

void Builder::template_end_tag() {
    if (has_open_template()) {
        stack_.pop_through(stack_.find(Tag::template_element));
        formatting_.clear_to_marker();
        template_modes_.pop_back();
        reset_insertion_mode();
    }
}

Builder::Next Builder::in_head_noscript() {
    if (is_text()) {
        insert_text(take_leading_space());
        if (text_.empty()) {
            return Next::done;
        }
    } else if (is_start(Tag::html) ||
               (is_start() && category::allowed_in_head_noscript.contains(tag_))) {
        return in_body();
    } else if (is_end(Tag::noscript)) {
        stack_.pop();
        return continue_in(Mode::in_head);
    } else if (is_start(Tag::head) || is_start(Tag::noscript) || (is_end() && tag_ != Tag::br)) {
        return Next::done;
    }
    stack_.pop();
    return reprocess_in(Mode::in_head);
}

Builder::Next Builder::after_head() {
    if (is_text()) {
        insert_text(take_leading_space());
        if (text_.empty()) {
            return Next::done;
        }
    } else if (is_start(Tag::html)) {
        return in_body();
    } else if (is_start(Tag::body)) {
        body_ = insert_implied(Tag::body);
        body_attributes_.add(decoder_.attributes(*token_));
        frameset_ok_ = false;
        return continue_in(Mode::in_body);
    } else if (is_start(Tag::frameset)) {
        body_ = insert_element();
        return continue_in(Mode::in_frameset);
    } else if (is_start() && category::metadata.contains(tag_)) {
        stack_.push(head_);
        metadata_start_tag();
        stack_.remove(nodes_[head_].place);
        return Next::done;
    } else if (is_start(Tag::head) || is_ignored_before_body()) {
        return Next::done;
    }
    body_ = insert_implied(Tag::body);
    return reprocess_in(Mode::in_body);
}

Builder::Next Builder::text() {
    if (is_text()) {
        insert_text(text_);
        return Next::done;
    }
    stack_.pop();
    return continue_in(original_mode_);
}

}  // namespace amble::dom::tree
