// The "in body" insertion mode: text and start tags.

#include <algorithm>

#include "formats/dom/tree/builder.hpp"

namespace amble::dom::tree {

Builder::Next Builder::in_body() {
    if (is_end()) {
        return body_end_tag();
    }
    if (is_text()) {
        body_text(text_);
    } else if (category::block.contains(tag_)) {
        close_p_in_button_scope();
        insert_element();
    } else if (category::formatting.contains(tag_)) {
        formatting_start_tag();
    } else if (category::metadata.contains(tag_)) {
        metadata_start_tag();
    } else {
        body_start_tag();
    }
    return Next::done;
}

void Builder::body_text(std::string_view text) {
    if (decoder_.source_has_null()) {
        text = decoder_.replace_nulls(text, "");
    }
    if (!text.empty()) {
        reconstruct_formatting();
        insert_text(text);
        frameset_ok_ = frameset_ok_ && std::ranges::all_of(text, is_space);
    }
}

void Builder::body_start_tag() {
    using enum Tag;
    // clang-format off
    switch (tag_) {
        case html: case body: case frameset:
            root_start_tag();
            return;
        case li: case dd: case dt:
            list_item_start_tag();
            return;
        case form:
            form_start_tag();
            return;
        case button: case hr: case input: case optgroup: case option: case select:
            control_start_tag();
            return;
        case rb: case rp: case rt: case rtc:
            ruby_start_tag();
            return;
        case param: case source: case track:
            insert_void();
            return;
        case caption: case col: case colgroup: case frame: case head: case tbody: case td:
        case tfoot: case th: case thead: case tr:
            return;
        case h1: case h2: case h3: case h4: case h5: case h6:
            close_p_in_button_scope();
            if (category::heading.contains(stack_.current_tag())) {
                stack_.pop();
            }
            break;
        case listing: case pre:
            close_p_in_button_scope();
            skips_line_feed_ = true;
            frameset_ok_ = false;
            break;
        case plaintext:
            close_p_in_button_scope();
            tokenizer_.switch_to(html::State::plaintext);
            break;
        case table:
            if (!is_quirks_mode_) {
                close_p_in_button_scope();
            }
            frameset_ok_ = false;
            mode_ = Mode::in_table;
            break;
        case xmp:
            close_p_in_button_scope();
            reconstruct_formatting();
            [[fallthrough]];
        case iframe: case textarea:
            skips_line_feed_ = tag_ == textarea;
            frameset_ok_ = false;
            [[fallthrough]];
        case noembed:
            insert_raw_text_element();
            return;
        default:
            other_start_tag();
            return;
    }
    // clang-format on
    insert_element();
}

/// Those that first reconstruct the active formatting elements.
void Builder::other_start_tag() {
    using enum Tag;
    reconstruct_formatting();
    // clang-format off
    switch (tag_) {
        case area: case br: case embed: case img: case keygen: case wbr:
            frameset_ok_ = false;
            insert_void();
            return;
        case image: {
            tag_ = img;
            const NodeId id = create_element(NodeKind::html);
            nodes_[id].data = html::name_of(img);
            nodes_[id].name = std::to_underlying(img);
            frameset_ok_ = false;
            attach(id);
            return;
        }
        case applet: case marquee: case object:
            formatting_.push_marker();
            frameset_ok_ = false;
            break;
        case math: case svg:
            insert_foreign(tag_ == svg ? NodeKind::svg : NodeKind::mathml);
            return;
        default:
            break;
    }
    // clang-format on
    insert_element();
}

void Builder::root_start_tag() {
    if (has_open_template()) {
        return;
    }
    if (tag_ == Tag::html) {
        html_attributes_.add(decoder_.attributes(*token_));
    } else if (tag_ == Tag::body) {
        frameset_ok_ = false;
        body_attributes_.add(decoder_.attributes(*token_));
    } else if (frameset_ok_) {
        nodes_.detach(body_);
        stack_.pop_through(2);
        body_ = insert_element();
        mode_ = Mode::in_frameset;
    }
}

void Builder::list_item_start_tag() {
    frameset_ok_ = false;
    const Place item = tag_ == Tag::li ? stack_.find(Tag::li) : stack_.find({Tag::dd, Tag::dt});
    if (item == stack_.find_item_boundary()) {
        stack_.pop_through(item);
    }
    close_p_in_button_scope();
    insert_element();
}

void Builder::form_start_tag() {
    if (form_ == 0 || has_open_template()) {
        close_p_in_button_scope();
        const NodeId id = insert_element();
        form_ = has_open_template() ? form_ : id;
    }
}

/// `button`, `select`, and the tags that mean something else inside a `select`.
void Builder::control_start_tag() {
    const bool in_select = stack_.in_scope(Tag::select);
    if (tag_ == Tag::hr) {
        close_p_in_button_scope();
        if (stack_.in_scope(Tag::select)) {
            generate_implied_end_tags();
        }
        frameset_ok_ = false;
        insert_void();
        return;
    }
    if (tag_ == Tag::option || tag_ == Tag::optgroup) {
        if (in_select) {
            generate_implied_end_tags(tag_ == Tag::option ? Tag::optgroup : Tag::other);
        } else if (stack_.current_tag() == Tag::option) {
            stack_.pop();
        }
    } else {
        close_in_scope(stack_.find(tag_ == Tag::button ? Tag::button : Tag::select));
        if (tag_ == Tag::select && in_select) {
            return;
        }
        frameset_ok_ = frameset_ok_ && is_hidden_input();
    }
    reconstruct_formatting();
    if (tag_ == Tag::input) {
        insert_void();
    } else {
        insert_element();
    }
}

void Builder::ruby_start_tag() {
    if (stack_.in_scope(Tag::ruby)) {
        generate_implied_end_tags(tag_ == Tag::rp || tag_ == Tag::rt ? Tag::rtc : Tag::other);
    }
    insert_element();
}

bool Builder::is_hidden_input() const {
    return tag_ == Tag::input &&
           equals_ignoring_case(token_->attribute("type").value_or(""), "hidden");
}

}  // namespace amble::dom::tree
