#include "jobs/audit/checks/reading/head_order.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "jobs/audit/checks/reading/words.hpp"

namespace amble::audit {
namespace {

using html::Tag;
using html::Token;
using html::TokenKind;

/// Empty unless search engines heed this tag only in the head.
std::string_view metadata_in(const Token& token) {
    if (token.tag == Tag::title) {
        return "the title";
    }
    if (token.tag == Tag::meta) {
        const std::string name = lowercase(trim(token.attribute("name").value_or("")));
        if (name == "description") {
            return "the meta description";
        }
        return name == "robots" || name == "googlebot" ? stray_robots_tag : "";
    }
    const std::string rel = token.tag == Tag::link ? token.attribute("rel").value_or("") : "";
    if (has_word(rel, "canonical")) {
        return stray_canonical;
    }
    return has_word(rel, "alternate") && token.find("hreflang") ? "an hreflang link" : "";
}

void add_once(std::vector<std::string_view>& list, std::string_view item) {
    if (!item.empty() && std::ranges::find(list, item) == list.end()) {
        list.push_back(item);
    }
}

}  // namespace

void HeadOrderReader::take(const Token& token, dom::TokenContext context) {
    if (token.tag == Tag::noscript) {
        is_in_noscript_ = token.kind == TokenKind::start_tag;
    } else if (is_in_noscript_ || context.in_template) {
        return;
    } else if (token.kind == TokenKind::start_tag) {
        take_start_tag(token, context.is_foreign);
    } else if (token.kind == TokenKind::end_tag && token.tag == Tag::head) {
        end_head();
    } else if (token.kind == TokenKind::text && !is_in_body_ && !context.in_raw_text &&
               !trim(token.text()).empty()) {
        start_body(token, fmt::format("The text {}", in_quotes(trim(token.text()))));
    }
}

void HeadOrderReader::take_start_tag(const Token& token, bool is_foreign) {
    using enum Tag;
    static constexpr html::TagSet before_body{
        base, basefont, bgsound, frame, frameset,         html, link,
        meta, noframes, script,  style, template_element, title};
    if (token.tag == head) {
        if (has_head_ || is_in_body_) {
            add_once(order_.faults, has_head_ ? "<head> is opened more than once"
                                              : "<head> comes after the body has begun");
        }
        is_head_open_ = is_head_open_ || !is_in_body_;
        has_head_ = true;
    } else if (token.tag == body) {
        if (std::exchange(has_body_, true)) {
            add_once(order_.faults, "<body> is opened more than once");
        }
        end_head();
        is_in_body_ = true;
    } else if (!before_body.contains(token.tag)) {
        if (!is_in_body_) {
            start_body(token, fmt::format("<{}>", shortened(token.name(), 40)));
        }
    } else if (is_in_body_ && !is_foreign) {
        add_once(order_.strays, metadata_in(token));
    }
}

void HeadOrderReader::start_body(const Token& token, std::string_view what) {
    is_in_body_ = true;
    if (is_head_open_) {
        const auto line = 1 + std::ranges::count(source_.substr(0, token.offset), '\n');
        intruder_ = fmt::format("{} on line {}", what, line);
    }
}

/// A page may leave out both `</head>` and `<body>`. Only when one of them comes is it clear that
/// the head was meant to go on.
void HeadOrderReader::end_head() {
    if (std::exchange(is_head_open_, false)) {
        order_.closed_by = intruder_;
    }
}

}  // namespace amble::audit
