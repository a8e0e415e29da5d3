#pragma once

#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "formats/dom/token_observer.hpp"
#include "formats/dom/tree/element_stack.hpp"
#include "formats/dom/tree/formatting_list.hpp"
#include "formats/dom/tree/token_decoder.hpp"
#include "formats/html/tokenizer.hpp"

namespace amble::dom::tree {

/// Tree construction as in the HTML Standard, section 13.2.6, for a whole document with scripts
/// off. Modes and steps have the standard's names. It departs from the standard in these ways:
///
/// - Comments and the DOCTYPE get no nodes, and parse errors are not reported.
/// - Names stay in lower case in SVG and MathML too.
/// - The selected `option` is not copied into `selectedcontent`, which would repeat its text.
/// - The bounds in dom/limits.hpp apply.
class Builder {
public:
    /// The tree points into `source` and `arena`.
    Builder(std::string_view source, Arena& arena);

    /// Returns how much of the source it read: all of it, unless the tree reached `most_nodes`.
    std::size_t build(TokenObserver* observer = nullptr);
    const LinkedTree& result() const { return nodes_; }

private:
    // clang-format off
    enum class Mode {
        initial, before_html, before_head, in_head, in_head_noscript, after_head, in_body, text,
        in_table, in_table_text, in_caption, in_column_group, in_table_body, in_row, in_cell,
        in_template, after_body, in_frameset, after_frameset,
    };
    // clang-format on

    /// What is left to do for a token when a rule has run.
    enum class Next { done, reprocess };

    // The current token: builder.cpp
    /// Returns whether the rules for foreign content dealt with it.
    bool take(const html::Token& token);
    Next process_in_current_mode();
    bool is_text() const { return token_->kind == html::TokenKind::text; }
    bool is_start() const { return token_->kind == html::TokenKind::start_tag; }
    bool is_end() const { return token_->kind == html::TokenKind::end_tag; }
    bool is_start(Tag tag) const { return tag_ == tag && is_start(); }
    bool is_end(Tag tag) const { return tag_ == tag && is_end(); }
    std::string_view take_leading_space();
    Next reprocess_in(Mode mode) {
        mode_ = mode;
        return Next::reprocess;
    }
    Next continue_in(Mode mode) {
        mode_ = mode;
        return Next::done;
    }
    bool is_full() const;
    void stop_parsing();

    // Inserting and closing: insertion.cpp
    struct Position {
        NodeId parent = 0;
        NodeId before = 0;
    };
    Position appropriate_place(NodeId target) const;
    NodeId create_element(NodeKind kind);
    NodeId create_implied(Tag tag);
    void attach(NodeId id);
    NodeId open(NodeId id);
    NodeId insert_element() { return open(create_element(NodeKind::html)); }
    NodeId insert_implied(Tag tag) { return open(create_implied(tag)); }
    void insert_void() { attach(create_element(NodeKind::html)); }
    void insert_text(std::string_view text);
    void insert_only_spaces();
    void insert_raw_text_element();
    void generate_implied_end_tags(Tag except = Tag::other);
    void close_p_in_button_scope();
    bool close_in_scope(Place place);
    void reset_insertion_mode();
    bool has_open_template() const { return !template_modes_.empty(); }

    // before_body.cpp
    Next initial();
    Next before_html();
    Next before_head();
    Next in_head();
    void metadata_start_tag();
    void template_end_tag();
    Next in_head_noscript();
    Next after_head();
    Next text();
    bool is_ignored_before_body() const;

    // in_body.cpp
    Next in_body();
    void body_text(std::string_view text);
    void body_start_tag();
    void root_start_tag();
    void list_item_start_tag();
    void form_start_tag();
    void control_start_tag();
    void ruby_start_tag();
    void other_start_tag();
    bool is_hidden_input() const;

    // end_tags.cpp
    Next body_end_tag();
    void form_end_tag();
    void any_other_end_tag();

    // formatting.cpp
    void formatting_start_tag();
    void reconstruct_formatting() {
        if (formatting_.ends_in_closed_element()) [[unlikely]] {
            reopen_formatting();
        }
    }
    void reopen_formatting();
    void adoption_agency();
    void adopt(NodeId element);
    NodeId clone_for_repair(NodeId id);
    bool may_repair() const { return repaired_ < most_repaired_; }

    // in_table.cpp
    Next in_table();
    Next table_start_tag();
    Next in_body_with_foster_parenting();
    Next in_table_text();
    void flush_table_text();
    Next in_caption();
    Next in_column_group();
    Next in_table_body();
    Next in_row();
    Next in_cell();
    void clear_stack_back_to(std::initializer_list<Tag> context);
    bool close_table();

    // after_body.cpp
    Next in_template();
    Next after_body();
    Next in_frameset();
    Next after_frameset();

    // foreign_content.cpp
    bool is_for_foreign_content() const;
    Next in_foreign_content();
    void insert_foreign(NodeKind kind);

    Arena& arena_;
    html::Tokenizer tokenizer_;
    TokenDecoder decoder_;
    LinkedTree nodes_;
    ElementStack stack_{nodes_};
    FormattingList formatting_{nodes_};

    const html::Token* token_ = nullptr;
    Tag tag_ = Tag::other;
    /// What is left of a text token, decoded.
    std::string_view text_;

    Mode mode_ = Mode::initial;
    Mode original_mode_ = Mode::initial;
    std::vector<Mode> template_modes_;
    std::vector<std::string_view> pending_table_text_;
    NodeId head_ = 0;
    /// The `body`, or the outermost `frameset`.
    NodeId body_ = 0;
    NodeId form_ = 0;
    MergedAttributes html_attributes_;
    MergedAttributes body_attributes_;
    bool is_quirks_mode_ = true;
    bool frameset_ok_ = true;
    bool foster_parenting_ = false;
    bool skips_line_feed_ = false;

    Bytes repaired_;
    Bytes most_repaired_;
};

}  // namespace amble::dom::tree
