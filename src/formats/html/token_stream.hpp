#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "formats/html/content_model.hpp"
#include "formats/html/tokenizer.hpp"

namespace amble::html {

struct StreamOptions {
    /// As in XML, `<script/>` is empty and CDATA sections count everywhere.
    bool xhtml = false;
    Scanner scanner = fastest_scanner();
};

/// The tokens of a whole document, as a browser without scripts sees them:
///
///     TokenStream tokens(text);
///     while (const Token* token = tokens.next()) { ... }
///
/// It stands in for the tree builder, which switches the tokenizer's state, but keeps open elements
/// only inside SVG and MathML. So when one of those is left open it has to guess: the end tag of a
/// common HTML element is taken to close an ancestor, even if none has that name.
class TokenStream {
public:
    /// `input` must outlive the stream.
    explicit TokenStream(std::string_view input, StreamOptions options = {})
        : tokenizer_(input, options.scanner), xhtml_(options.xhtml) {
        tokenizer_.allow_cdata(xhtml_);
    }

    /// Valid until the next call; null at the end.
    const Token* next() {
        const Token& token = tokenizer_.next();
        if (token.kind == TokenKind::start_tag) {
            on_start_tag(token);
        } else if (token.kind == TokenKind::end_tag) {
            raw_text_element_ = Tag::other;
            if (is_nested()) {
                on_end_tag(token);
            }
        }
        return token.kind == TokenKind::end_of_file ? nullptr : &token;
    }

    /// A filter for `skip`: it stops at `wanted`, and at the tags that the stream itself must see.
    static TagFilter filter_for(std::initializer_list<Tag> wanted);
    /// Passes quickly over tokens, but over no start tag that `filter` stops at, nor over the text
    /// of a title, style or script.
    void skip(const TagFilter& filter) {
        if (!is_nested() && raw_text_element_ == Tag::other) {
            tokenizer_.skip(filter);
        }
    }

    /// That of the latest start tag.
    Namespace element_namespace() const { return namespace_; }
    /// Whether the latest start tag closes itself. HTML ignores the slash of `<a/>`.
    bool is_empty_element(const Token& token) const {
        return token.self_closing && (xhtml_ || namespace_ != Namespace::html);
    }
    /// The element that the latest text is in, if that holds raw text or is in SVG or MathML.
    Tag text_parent() const { return open_.empty() ? raw_text_element_ : open_.back().tag; }
    /// Whether the stream is in a `template`, whose content is no part of the page. A declarative
    /// shadow root does not count, since it is shown.
    bool in_template() const { return templates_ > 0; }

private:
    struct OpenElement {
        std::string_view name;
        Tag tag = Tag::other;
        Namespace space = Namespace::html;
        /// An HTML element or an integration point.
        bool holds_html = false;
    };

    bool is_nested() const { return templates_ > 0 || !open_.empty(); }
    bool in_foreign_content() const { return !open_.empty() && !open_.back().holds_html; }

    void on_start_tag(const Token& token);
    void on_html_start_tag(const Token& token);
    void on_end_tag(const Token& token);
    void open(const Token& token);
    void leave_foreign_content();
    void keep_open(std::size_t count);

    Tokenizer tokenizer_;
    bool xhtml_;
    Namespace namespace_ = Namespace::html;
    Tag raw_text_element_ = Tag::other;
    std::size_t templates_ = 0;
    /// From the outermost `svg` or `math` inwards.
    std::vector<OpenElement> open_;
};

}  // namespace amble::html
