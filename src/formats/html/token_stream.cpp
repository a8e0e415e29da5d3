#include "formats/html/token_stream.hpp"

#include <algorithm>

namespace amble::html {
namespace {

/// Deeper elements are not remembered, which bounds the search that each end tag makes.
constexpr std::size_t most_open_elements = 64;

/// Kept out of the code that runs for every start tag.
[[gnu::noinline]] bool opens_shadow_root(const Token& token) {
    return is_shadow_root(token.attribute("shadowrootmode").value_or(""));
}

/// Whether an end tag that matches nothing in an `svg` or `math` is likely to close an ancestor.
bool closes_an_ancestor(Tag tag) {
    if (tag == Tag::body || tag == Tag::head || is_void(tag)) {
        return false;
    }
    return tag == Tag::a || tag == Tag::button || tag == Tag::label || parts_words(tag) ||
           leaves_foreign_content(tag);
}

}  // namespace

TagFilter TokenStream::filter_for(std::initializer_list<Tag> wanted) {
    using enum Tag;
    TagFilter filter;
    for (const Tag tag : {iframe, math, noembed, noframes, plaintext, script, style, svg,
                          template_element, textarea, title, xmp}) {
        filter.add(tag);
    }
    for (const Tag tag : wanted) {
        filter.add(tag);
    }
    return filter;
}

void TokenStream::on_start_tag(const Token& token) {
    if (in_foreign_content()) [[unlikely]] {
        if (!breaks_out(token)) {
            const bool starts_svg =
                token.tag == Tag::svg && open_.back().tag == Tag::annotation_xml;
            namespace_ = starts_svg ? Namespace::svg : open_.back().space;
            open(token);
            return;
        }
        leave_foreign_content();
    }
    if (token.tag == Tag::svg || token.tag == Tag::math) {
        namespace_ = token.tag == Tag::svg ? Namespace::svg : Namespace::mathml;
        open(token);
    } else {
        on_html_start_tag(token);
    }
}

inline void TokenStream::on_html_start_tag(const Token& token) {
    namespace_ = Namespace::html;
    if (is_empty_element(token)) {
        return;
    }
    if (!open_.empty() && !is_void(token.tag)) {
        open(token);
    }
    if (token.tag == Tag::template_element) {
        templates_ += templates_ == 0 && opens_shadow_root(token) ? 0U : 1U;
    } else if (const State state = state_inside(token.tag); state != State::data) {
        raw_text_element_ = token.tag;
        tokenizer_.switch_to(state, token.data);
    }
}

void TokenStream::on_end_tag(const Token& token) {
    if (token.tag == Tag::p || token.tag == Tag::br) {
        leave_foreign_content();
    }
    const auto match =
        std::ranges::find_if(open_.rbegin(), open_.rend(), [&](const OpenElement& element) {
            return element.tag == token.tag &&
                   (token.tag != Tag::other || equals_ignoring_case(element.name, token.data));
        });
    const bool matched = match != open_.rend();
    const bool ends_template = token.tag == Tag::template_element && templates_ > 0 &&
                               (!matched || match->space == Namespace::html);
    if (ends_template) {
        --templates_;
    }
    if (matched) {
        keep_open(static_cast<std::size_t>(open_.rend() - match) - 1);
    } else if (ends_template || (closes_an_ancestor(token.tag) &&
                                 std::ranges::none_of(open_, &OpenElement::holds_html))) {
        keep_open(0);
    }
}

void TokenStream::open(const Token& token) {
    if (!is_empty_element(token) && open_.size() < most_open_elements) {
        const bool holds_html =
            namespace_ == Namespace::html || is_integration_point(token, namespace_);
        open_.push_back({token.data, token.tag, namespace_, holds_html});
        keep_open(open_.size());
    }
}

void TokenStream::leave_foreign_content() {
    while (in_foreign_content()) {
        keep_open(open_.size() - 1);
    }
}

void TokenStream::keep_open(std::size_t count) {
    open_.resize(count);
    tokenizer_.allow_cdata(xhtml_ || (!open_.empty() && open_.back().space != Namespace::html));
}

}  // namespace amble::html
