// The steps that the insertion modes share: creating, inserting and closing nodes.

#include <algorithm>
#include <iterator>

#include "formats/dom/tree/builder.hpp"
#include "formats/html/content_model.hpp"

namespace amble::dom::tree {

Builder::Position Builder::appropriate_place(NodeId target) const {
    if (!foster_parenting_ || !category::fosters.contains(nodes_[target].tag)) [[likely]] {
        return {.parent = target};
    }
    const Place place = stack_.find({Tag::html, Tag::table, Tag::template_element});
    const NodeId found = stack_.at(place);
    if (nodes_[found].tag != Tag::table) {
        return {.parent = found};
    }
    return {.parent = nodes_[found].parent, .before = found};
}

NodeId Builder::create_element(NodeKind kind) {
    const NodeId id = nodes_.add();
    LinkedNode& node = nodes_[id];
    std::tie(node.data, node.name) = decoder_.start_tag_name(*token_);
    const std::span<const Attribute> attributes = decoder_.attributes(*token_);
    node.attributes = attributes.data();
    node.attribute_count = static_cast<std::uint16_t>(attributes.size());
    node.kind = kind;
    node.tag = kind == NodeKind::html ? tag_ : Tag::other;
    return id;
}

NodeId Builder::create_implied(Tag tag) {
    const NodeId id = nodes_.add();
    nodes_[id] = {.data = html::name_of(tag),
                  .name = std::to_underlying(tag),
                  .kind = NodeKind::html,
                  .tag = tag};
    return id;
}

void Builder::attach(NodeId id) {
    const Position position = appropriate_place(stack_.current());
    nodes_.insert(position.parent, id, position.before);
}

NodeId Builder::open(NodeId id) {
    attach(id);
    stack_.push(id);
    return id;
}

void Builder::insert_text(std::string_view text) {
    if (text.empty()) {
        return;
    }
    const Position position = appropriate_place(stack_.current());
    // The tokenizer ends a token at each "<", even one that opens no tag.
    LinkedNode& last = nodes_[nodes_[position.parent].last_child];
    if (last.data.data() + last.data.size() == text.data() && last.kind == NodeKind::text &&
        position.before == 0) {
        last.data = {last.data.data(), last.data.size() + text.size()};
        return;
    }
    const NodeId id = nodes_.add();
    nodes_[id].data = text;
    nodes_.insert(position.parent, id, position.before);
}

/// Uses up the current text, in a mode that ignores all of it but white space.
void Builder::insert_only_spaces() {
    std::string spaces;
    std::ranges::copy_if(std::exchange(text_, {}), std::back_inserter(spaces), is_space);
    insert_text(arena_.keep(spaces));
}

/// The generic raw text and RCDATA element parsing algorithms, and that of `script`.
void Builder::insert_raw_text_element() {
    insert_element();
    tokenizer_.switch_to(html::state_inside(tag_), html::name_of(tag_));
    original_mode_ = std::exchange(mode_, Mode::text);
}

void Builder::generate_implied_end_tags(Tag except) {
    while (category::implied_end.contains(stack_.current_tag()) && stack_.current_tag() != except) {
        stack_.pop();
    }
}

// Where the standard generates implied end tags and then pops further, the first step only decides
// on a parse error. These two leave it out.

void Builder::close_p_in_button_scope() {
    if (stack_.in_button_scope(Tag::p)) {
        stack_.pop_through(stack_.find(Tag::p));
    }
}

bool Builder::close_in_scope(Place place) {
    if (!stack_.in_scope(place)) {
        return false;
    }
    stack_.pop_through(place);
    return true;
}

void Builder::reset_insertion_mode() {
    using enum Tag;
    const Place place = stack_.find({td, th, tr, tbody, thead, tfoot, caption, colgroup, table,
                                     template_element, head, body, frameset, html});
    mode_ = [&] {
        switch (nodes_[stack_.at(place)].tag) {
            case td:
            case th:
                return Mode::in_cell;
            case tr:
                return Mode::in_row;
            case caption:
                return Mode::in_caption;
            case colgroup:
                return Mode::in_column_group;
            case table:
                return Mode::in_table;
            case template_element:
                return template_modes_.back();
            case head:
                return Mode::in_head;
            case body:
                return Mode::in_body;
            case frameset:
                return Mode::in_frameset;
            case html:
                return Mode::after_head;
            default:
                return Mode::in_table_body;
        }
    }();
}

}  // namespace amble::dom::tree
