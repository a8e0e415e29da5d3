// The input is a page, read as a crawl reads it. If its first line starts with "text/" or
// "application/", that is its Content-Type.

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "engine/store/packed_links.hpp"
#include "formats/html/charset.hpp"
#include "formats/html/css.hpp"
#include "formats/html/empty_shell.hpp"
#include "formats/html/link_header.hpp"
#include "formats/html/page.hpp"
#include "formats/html/script_imports.hpp"
#include "formats/html/token_stream.hpp"
#include "targets/target.hpp"

namespace amble::fuzz {
namespace {

bool is_same_link(const html::Link& a, const html::Link& b) {
    return a.target == b.target && a.kind == b.kind && a.text == b.text && a.rel == b.rel;
}

void check_page(const html::Page& page) {
    expect(is_valid_utf8(page.title) && page.title.size() <= html::longest_title);
    for (const html::Link& link : page.links) {
        expect(link.target < page.targets.size());
        expect(is_valid_utf8(link.text) && link.text.size() <= html::longest_link_text);
        expect(is_valid_utf8(link.rel) && link.rel.size() <= html::longest_rel);
    }
    for (const html::Meta& meta : page.metas) {
        expect(is_valid_utf8(meta.name) && is_valid_utf8(meta.content));
        expect(meta.content.size() <= html::longest_meta);
    }
    const UnpackedLinks unpacked = unpack_links(pack_links(page.targets, page.links));
    expect(std::ranges::equal(unpacked.targets, page.targets, {}, {}, &Url::href));
    expect(std::ranges::equal(unpacked.links, page.links, is_same_link));
}

/// Tokens lie in the input in order, and each decodes to valid UTF-8. Gives where links start.
std::vector<std::size_t> check_tokens(std::string_view text) {
    std::vector<std::size_t> anchors;
    std::size_t end = 0;
    html::TokenStream tokens(text);
    while (const html::Token* token = tokens.next()) {
        expect(token->offset >= end);
        expect(text.substr(token->offset, token->source.size()) == token->source);
        end = token->offset + token->source.size();
        expect(is_valid_utf8(token->text()));
        for (const auto& [name, value] : token->decoded_attributes()) {
            expect(is_valid_utf8(name) && is_valid_utf8(value));
        }
        if (token->kind == html::TokenKind::doctype) {
            html::read_doctype(*token);
        } else if (token->kind == html::TokenKind::start_tag && token->tag == html::Tag::a) {
            anchors.push_back(token->offset);
        }
    }
    return anchors;
}

std::vector<std::size_t> anchors_by_skipping(std::string_view text) {
    static const html::TagFilter filter = html::TokenStream::filter_for({html::Tag::a});
    std::vector<std::size_t> anchors;
    html::TokenStream tokens(text);
    tokens.skip(filter);
    while (const html::Token* token = tokens.next()) {
        if (token->kind == html::TokenKind::start_tag && token->tag == html::Tag::a) {
            anchors.push_back(token->offset);
        }
        tokens.skip(filter);
    }
    return anchors;
}

}  // namespace

void fuzz_html(std::string_view input) {
    const bool has_type = input.starts_with("text/") || input.starts_with("application/");
    const std::string_view type = has_type ? take_line(input) : "text/html";

    const html::Page page = html::read_page(input, type, home(), {.with_embeds = true});
    check_page(page);
    const html::Page portable = html::read_page(
        input, type, home(), {.with_embeds = true, .scanner = html::Scanner::portable});
    expect(portable.title == page.title && portable.targets == page.targets);
    expect(std::ranges::equal(portable.links, page.links, is_same_link));

    const html::DecodedDocument document = html::decode_document(input, type);
    expect(is_valid_utf8(document.text) && document.charset == page.charset);
    expect(check_tokens(document.text) == anchors_by_skipping(document.text));
    html::read_stylesheet(input, home());
    html::read_script(input, home());
    html::read_link_header(input);
    html::is_empty_shell(document.text);
}

}  // namespace amble::fuzz
