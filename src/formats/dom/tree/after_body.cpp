// The insertion modes from "in template" on. The two "after after" modes differ from the ones
// before them only in where comments go, so they have no rules of their own.

#include <algorithm>

#include "formats/dom/tree/builder.hpp"

namespace amble::dom::tree {

Builder::Next Builder::in_template() {
    if (is_text() || is_end(Tag::template_element) ||
        (is_start() && category::metadata.contains(tag_))) {
        return in_body();
    }
    if (is_end()) {
        return Next::done;
    }
    Mode mode = category::table_part.contains(tag_) ? Mode::in_table : Mode::in_body;
    if (tag_ == Tag::col) {
        mode = Mode::in_column_group;
    } else if (tag_ == Tag::tr) {
        mode = Mode::in_table_body;
    } else if (category::cell.contains(tag_)) {
        mode = Mode::in_row;
    }
    template_modes_.back() = mode;
    return reprocess_in(mode);
}

Builder::Next Builder::after_body() {
    if (is_start(Tag::html) || (is_text() && std::ranges::all_of(text_, is_space))) {
        return in_body();
    }
    return reprocess_in(Mode::in_body);
}

Builder::Next Builder::in_frameset() {
    if (is_start(Tag::frameset)) {
        insert_element();
    } else if (is_start(Tag::frame)) {
        insert_void();
    } else if (is_end(Tag::frameset)) {
        stack_.pop();
        mode_ = stack_.current_tag() == Tag::frameset ? mode_ : Mode::after_frameset;
    } else {
        return after_frameset();
    }
    return Next::done;
}

Builder::Next Builder::after_frameset() {
    if (is_text()) {
        insert_only_spaces();
    }
    return is_start(Tag::html) || is_start(Tag::noframes) ? in_body() : Next::done;
}

}  // namespace amble::dom::tree
