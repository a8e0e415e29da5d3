// The loop over tokens, and the standard's tree construction dispatcher.

#include "formats/dom/tree/builder.hpp"

#include <algorithm>

#include "formats/dom/limits.hpp"
#include "formats/dom/tree/quirks.hpp"

namespace amble::dom::tree {
namespace {

/// Few pages have a node for fewer bytes than this.
constexpr std::size_t bytes_per_node = 16;

}  // namespace

Builder::Builder(std::string_view source, Arena& arena)
    : arena_(arena),
      tokenizer_(source),
      decoder_(source, arena),
      nodes_(std::min(source.size() / bytes_per_node, most_nodes) + 8),
      most_repaired_(repair_allowance + (size_of(source) * repair_factor)) {
    // Every path through the first modes makes this element, so it may as well be there.
    stack_.push(create_implied(Tag::html));
}

std::size_t Builder::build(TokenObserver* observer) {
    while (true) {
        const html::Token& token = tokenizer_.next();
        if (token.kind == html::TokenKind::end_of_file || is_full()) {
            stop_parsing();
            return token.offset;
        }
        const bool is_foreign = take(token);
        if (observer != nullptr) {
            observer->take(token, {.in_template = has_open_template(),
                                   .in_raw_text = mode_ == Mode::text,
                                   .is_foreign = is_foreign});
        }
        tokenizer_.allow_cdata(stack_.is_in_foreign_element());
    }
}

inline bool Builder::is_full() const {
    // A script's text must not be left for the next part, which would take it for markup.
    return nodes_.size() + decoder_.attributes_made() + pending_table_text_.size() > most_nodes &&
           mode_ != Mode::text;
}

inline bool Builder::take(const html::Token& token) {
    token_ = &token;
    tag_ = token.tag;
    const bool skips_line_feed = std::exchange(skips_line_feed_, false);
    if (is_text()) {
        text_ = decoder_.text(token);
        text_.remove_prefix(skips_line_feed && text_.starts_with('\n') ? 1 : 0);
    } else if (!is_start() && !is_end()) {
        // Every mode but these two does nothing else with a comment or a DOCTYPE.
        if (mode_ == Mode::in_table_text) {
            flush_table_text();
        } else if (mode_ == Mode::initial && token.kind == html::TokenKind::doctype) {
            is_quirks_mode_ = sets_quirks_mode(html::read_doctype(token));
            mode_ = Mode::before_html;
        }
        return false;
    }
    if (stack_.is_in_foreign_element() && is_for_foreign_content() &&
        in_foreign_content() == Next::done) {
        return true;
    }
    while (process_in_current_mode() == Next::reprocess) {
    }
    return false;
}

inline Builder::Next Builder::process_in_current_mode() {
    switch (mode_) {
        case Mode::initial:
            return initial();
        case Mode::before_html:
            return before_html();
        case Mode::before_head:
            return before_head();
        case Mode::in_head:
            return in_head();
        case Mode::in_head_noscript:
            return in_head_noscript();
        case Mode::after_head:
            return after_head();
        case Mode::in_body:
            return in_body();
        case Mode::text:
            return text();
        case Mode::in_table:
            return in_table();
        case Mode::in_table_text:
            return in_table_text();
        case Mode::in_caption:
            return in_caption();
        case Mode::in_column_group:
            return in_column_group();
        case Mode::in_table_body:
            return in_table_body();
        case Mode::in_row:
            return in_row();
        case Mode::in_cell:
            return in_cell();
        case Mode::in_template:
            return in_template();
        case Mode::after_body:
            return after_body();
        case Mode::in_frameset:
            return in_frameset();
        case Mode::after_frameset:
            return after_frameset();
    }
    std::unreachable();
}

std::string_view Builder::take_leading_space() {
    const std::string_view space(text_.begin(), std::ranges::find_if_not(text_, is_space));
    text_.remove_prefix(space.size());
    return space;
}

/// All that the end of the file does to the tree, in any mode.
void Builder::stop_parsing() {
    if (mode_ == Mode::in_table_text) {
        flush_table_text();
    }
    if (head_ == 0) {
        nodes_.insert(LinkedTree::root, create_implied(Tag::head));
    }
    if (body_ == 0) {
        nodes_.insert(LinkedTree::root, body_ = create_implied(Tag::body));
    }
    html_attributes_.give_to(nodes_[LinkedTree::root], arena_);
    if (nodes_[body_].tag == Tag::body) {
        body_attributes_.give_to(nodes_[body_], arena_);
    }
}

}  // namespace amble::dom::tree
