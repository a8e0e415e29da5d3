#include "results/export/page_text.hpp"

#include "base/text.hpp"
#include "formats/dom/text.hpp"
#include "formats/html/charset.hpp"
#include "formats/html/media_type.hpp"
#include "formats/html/token_stream.hpp"
#include "results/export/language.hpp"

namespace amble {
namespace {

constexpr std::size_t longest_language_tag = 64;

bool is_plain_text(const PageRow& page) {
    return page.content_type == "text/plain" || page.content_type == "text/markdown";
}

std::string lang_attribute(std::string_view source) {
    html::TokenStream tokens(source);
    const html::Token* token = tokens.next();
    while (token && token->kind != html::TokenKind::start_tag) {
        token = tokens.next();
    }
    if (!token || token->tag != html::Tag::html) {
        return {};
    }
    return token->attribute("lang").value_or(token->attribute("xml:lang").value_or(""));
}

std::string text_of_html(std::string_view source, TextPart part) {
    if (part != TextPart::visible_roughly) {
        if (const auto document = dom::Document::parse(source)) {
            return dom::visible_text(*document, {.main = part == TextPart::main});
        }
    }
    return dom::text_without_tree(source);
}

/// With scripts on, a browser takes all up to the end tag for text, and shows none of it.
std::string without_noscript(std::string_view source) {
    std::string shown;
    bool is_inside = false;
    html::TokenStream tokens(source);
    std::size_t copied = 0;
    while (const html::Token* token = tokens.next()) {
        const auto edge = is_inside ? html::TokenKind::end_tag : html::TokenKind::start_tag;
        if (token->tag == html::Tag::noscript && token->kind == edge) {
            shown += is_inside ? "" : source.substr(copied, token->offset - copied);
            copied = token->offset + token->source.size();
            is_inside = !is_inside;
        }
    }
    return shown.append(source.substr(copied));
}

std::string declared_in(std::string_view attribute, const ResponseHead& head) {
    const std::string_view own = trim(attribute);
    return printable(shortened(own.empty() ? head.find("Content-Language").value_or("") : own,
                               longest_language_tag));
}

}  // namespace

std::string PageText::language() const {
    return language_of(text, declared_language);
}

bool is_served_page(const PageRow& page) {
    return !page.is_asset && page.status >= 200 && page.status < 300 && !page.bot_check &&
           page.place;
}

Result<std::optional<PageText>> read_page_text(Workspace& workspace, const PageRow& page,
                                               TextPart part) {
    const bool is_html = html::is_html_type(page.content_type);
    if (!page.place || !(is_html || is_plain_text(page) || page.content_type.empty())) {
        return std::nullopt;
    }
    const auto stored = workspace.archives().read(*page.place);
    if (!stored) {
        return std::unexpected(stored.error());
    }
    const auto decoded = [&stored] {
        return html::decode_document(stored->content,
                                     stored->head.find("Content-Type").value_or(""))
            .text;
    };
    // A crawl keeps only the head of what is not HTML.
    if (is_plain_text(page) && !stored->content.empty()) {
        return PageText{decoded(), declared_in("", stored->head)};
    }
    if (!is_html && !html::looks_like_html(stored->content)) {
        return std::nullopt;
    }
    const auto rendered = load_rendering(workspace.database(), page.id);
    const std::string source = rendered ? without_noscript(*rendered) : decoded();
    return PageText{text_of_html(source, part), declared_in(lang_attribute(source), stored->head)};
}

}  // namespace amble
