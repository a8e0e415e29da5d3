#include "results/export/reading.hpp"

#include "base/text.hpp"
#include "formats/dom/article/article.hpp"
#include "formats/dom/streamed.hpp"
#include "formats/dom/text.hpp"
#include "formats/html/charset.hpp"
#include "formats/html/media_type.hpp"
#include "formats/html/page.hpp"
#include "formats/html/token_stream.hpp"
#include "formats/markdown/markdown.hpp"
#include "results/export/files.hpp"

namespace amble {
namespace {

std::string language_tag(std::string_view written) {
    constexpr std::size_t longest = 64;
    return printable(shortened(written, longest));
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

void split_blocks(const dom::Excerpt& page, const dom::Excerpt& article, Content& content) {
    for (const dom::TextBlock& block : page.blocks(article)) {
        std::string& part = block.is_content ? content.main_text : content.template_text;
        part.append(part.empty() ? "" : "\n").append(block.text);
    }
}

void read_tree(const dom::Document& tree, const ContentSource& source, ContentParts wanted,
               Content& content) {
    const dom::Node root = tree.root();
    if (const std::string_view declared =
            trim(root.attribute("lang").value_or(root.value_of("xml:lang")));
        !declared.empty()) {
        content.declared_language = language_tag(declared);
    }
    content.title = shortened(tree.title(), html::longest_title);
    if (wanted.metadata) {
        content.metadata = metadata::read(tree, source.url);
    }
    const dom::Excerpt page(root);
    if (wanted.text) {
        content.text = page.text();
    }
    if (!wanted.main_text && !wanted.template_text && !wanted.markdown) {
        return;
    }
    const dom::Excerpt article = dom::find_article(page, content.title);
    if (wanted.template_text) {
        split_blocks(page, article, content);
    } else if (wanted.main_text) {
        content.main_text = article.text();
    }
    if (wanted.markdown) {
        content.markdown = markdown::from_html(article, metadata::base_of(tree, source.url));
    }
}

/// For what has no template to tell from its content.
void take_whole(document::Contents file, ContentParts wanted, Content& content) {
    content.markdown = wanted.markdown ? markdown::from_document(file) : "";
    content.text = wanted.text ? file.text : "";
    content.main_text = std::move(file.text);
}

void read_html(const ContentSource& source, ContentParts wanted, Content& content) {
    std::string markup;
    if (source.rendering) {
        markup = without_noscript(*source.rendering);
    } else {
        html::DecodedDocument decoded = html::decode_document(source.bytes, source.content_type);
        content.charset = std::move(decoded.charset);
        markup = dom::with_chunks_in_place(std::move(decoded.text));
    }
    if (const auto tree = dom::Document::parse(markup)) {
        read_tree(*tree, source, wanted, content);
    } else {
        content.why_no_tree = tree.error().cause;
        take_whole({.text = dom::text_without_tree(markup)}, wanted, content);
    }
}

void read_document(const ContentSource& source, ContentParts wanted, Content& content) {
    document::Contents file = document::read(source.bytes, source.content_type);
    content.title = file.title;
    content.metadata = {.author = file.author, .published = metadata::day_of(file.date)};
    content.problem = file.problem;
    take_whole(std::move(file), wanted, content);
}

std::string media_type_for(document::Kind kind, std::string declared) {
    const bool is_of_text =
        declared.starts_with("text/") || declared.ends_with("json") || declared.ends_with("xml");
    const bool is_exact = kind == document::Kind::other ||
                          (kind == document::Kind::text && is_of_text) ||
                          (kind == document::Kind::html && html::is_html_type(declared));
    return is_exact ? std::move(declared) : std::string(document::media_type_of(kind));
}

}  // namespace

Content read_content(const ContentSource& source, ContentParts wanted) {
    std::string declared = html::media_type(source.content_type);
    document::Kind kind = document::kind_of(source.bytes, source.content_type);
    // A browser shows it as a page, whatever stray bytes it has.
    if (kind == document::Kind::other && html::is_html_type(declared) &&
        source.bytes.contains("</")) {
        kind = document::Kind::html;
    }
    Content content{.kind = kind,
                    .media_type = media_type_for(kind, std::move(declared)),
                    .declared_language = language_tag(source.content_language)};
    if (kind == document::Kind::html) {
        read_html(source, wanted, content);
    } else {
        read_document(source, wanted, content);
    }
    return content;
}

std::string Content::digest() const {
    return main_text.empty() ? std::string() : replay::sha256_hex(main_text);
}

}  // namespace amble
