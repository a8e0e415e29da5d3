// The insertion modes of tables.

#include <algorithm>

#include "formats/dom/tree/builder.hpp"

namespace amble::dom::tree {

// End tags of a table's parts, and of `body` and `html`, that no rule below takes are to be
// ignored. They reach "in body", which ignores them, since a table or template bounds its search.

void Builder::clear_stack_back_to(std::initializer_list<Tag> context) {
    stack_.pop_through(std::max(stack_.find(context), stack_.find(Tag::template_element)) + 1);
}

bool Builder::close_table() {
    if (!stack_.in_table_scope(stack_.find(Tag::table))) {
        return false;
    }
    stack_.pop_through(stack_.find(Tag::table));
    reset_insertion_mode();
    return true;
}

Builder::Next Builder::in_table() {
    if (is_start()) {
        return table_start_tag();
    }
    const Tag current = stack_.current_tag();
    if (is_text() && (category::fosters.contains(current) || current == Tag::template_element)) {
        original_mode_ = mode_;
        return reprocess_in(Mode::in_table_text);
    }
    if (is_end(Tag::table)) {
        close_table();
        return Next::done;
    }
    return category::table_part.contains(tag_) ? Next::done : in_body_with_foster_parenting();
}

Builder::Next Builder::table_start_tag() {
    using enum Tag;
    if (category::table_part.contains(tag_)) {
        clear_stack_back_to({table});
    }
    // clang-format off
    switch (tag_) {
        case caption:
            formatting_.push_marker();
            insert_element();
            return continue_in(Mode::in_caption);
        case colgroup:
            insert_element();
            return continue_in(Mode::in_column_group);
        case col:
            insert_implied(colgroup);
            return reprocess_in(Mode::in_column_group);
        case tbody: case tfoot: case thead:
            insert_element();
            return continue_in(Mode::in_table_body);
        case td: case th: case tr:
            insert_implied(tbody);
            return reprocess_in(Mode::in_table_body);
        case table:
            return close_table() ? Next::reprocess : Next::done;
        case script: case style: case template_element:
            return in_body();
        case form:
            if (form_ == 0 && !has_open_template()) {
                attach(form_ = create_element(NodeKind::html));
            }
            return Next::done;
        default:
            break;
    }
    // clang-format on
    if (is_hidden_input()) {
        insert_void();
        return Next::done;
    }
    return in_body_with_foster_parenting();
}

Builder::Next Builder::in_body_with_foster_parenting() {
    foster_parenting_ = true;
    const Next next = in_body();
    foster_parenting_ = false;
    return next;
}

Builder::Next Builder::in_table_text() {
    if (!is_text()) {
        flush_table_text();
        return Next::reprocess;
    }
    pending_table_text_.push_back(decoder_.source_has_null() ? decoder_.replace_nulls(text_, "")
                                                             : text_);
    return Next::done;
}

void Builder::flush_table_text() {
    foster_parenting_ = !std::ranges::all_of(pending_table_text_, [](std::string_view text) {
        return std::ranges::all_of(text, is_space);
    });
    for (const std::string_view text : pending_table_text_) {
        if (foster_parenting_) {
            body_text(text);
        } else {
            insert_text(text);
        }
    }
    foster_parenting_ = false;
    pending_table_text_.clear();
    mode_ = original_mode_;
}

Builder::Next Builder::in_caption() {
    if (is_end(Tag::caption) || is_end(Tag::table) ||
        (is_start() && category::table_part.contains(tag_))) {
        stack_.pop_through(stack_.find(Tag::caption));
        formatting_.clear_to_marker();
        return is_end(Tag::caption) ? continue_in(Mode::in_table) : reprocess_in(Mode::in_table);
    }
    return in_body();
}

Builder::Next Builder::in_column_group() {
    // The current node is a `template` if the group has no element of its own.
    const bool has_element = stack_.current_tag() == Tag::colgroup;
    if (is_text()) {
        insert_text(take_leading_space());
        if (!has_element) {
            insert_only_spaces();
        }
        if (text_.empty()) {
            return Next::done;
        }
    } else if (is_start(Tag::html) || tag_ == Tag::template_element) {
        return in_body();
    } else if (is_start(Tag::col)) {
        insert_void();
    }
    if (!has_element || tag_ == Tag::col) {
        return Next::done;
    }
    stack_.pop();
    return is_end(Tag::colgroup) ? continue_in(Mode::in_table) : reprocess_in(Mode::in_table);
}

Builder::Next Builder::in_table_body() {
    using enum Tag;
    if (is_start(tr) || (is_start() && category::cell.contains(tag_))) {
        clear_stack_back_to({tbody, tfoot, thead});
        open(tag_ == tr ? create_element(NodeKind::html) : create_implied(tr));
        return tag_ == tr ? continue_in(Mode::in_row) : reprocess_in(Mode::in_row);
    }
    const bool is_own_end = is_end() && category::table_section.contains(tag_);
    if (is_own_end || is_end(table) || (is_start() && category::table_part.contains(tag_))) {
        const Place section = is_own_end ? stack_.find(tag_) : stack_.find({tbody, tfoot, thead});
        if (!stack_.in_table_scope(section)) {
            return Next::done;
        }
        stack_.pop_through(section);
        return is_own_end ? continue_in(Mode::in_table) : reprocess_in(Mode::in_table);
    }
    return in_table();
}

Builder::Next Builder::in_row() {
    using enum Tag;
    if (is_start() && category::cell.contains(tag_)) {
        clear_stack_back_to({tr});
        insert_element();
        formatting_.push_marker();
        return continue_in(Mode::in_cell);
    }
    const bool ends_section = is_end() && category::table_section.contains(tag_) &&
                              stack_.in_table_scope(stack_.find(tag_));
    if (ends_section || is_end(tr) || is_end(table) ||
        (is_start() && category::table_part.contains(tag_))) {
        if (!stack_.in_table_scope(stack_.find(tr))) {
            return Next::done;
        }
        stack_.pop_through(stack_.find(tr));
        return is_end(tr) ? continue_in(Mode::in_table_body) : reprocess_in(Mode::in_table_body);
    }
    return in_table();
}

Builder::Next Builder::in_cell() {
    const bool is_own_end = is_end() && category::cell.contains(tag_);
    if (is_own_end || (is_end() && category::fosters.contains(tag_))) {
        if (!stack_.in_table_scope(stack_.find(tag_))) {
            return Next::done;
        }
    } else if (!is_start() || !category::table_part.contains(tag_)) {
        return in_body();
    }
    stack_.pop_through(stack_.find({Tag::td, Tag::th}));
    formatting_.clear_to_marker();
    return is_own_end ? continue_in(Mode::in_row) : reprocess_in(Mode::in_row);
}

}  // namespace amble::dom::tree
