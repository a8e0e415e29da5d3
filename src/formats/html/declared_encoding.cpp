#include "formats/html/declared_encoding.hpp"

#include "formats/html/token_stream.hpp"

namespace amble::html {
namespace {

constexpr std::size_t prescan_size = 1024;

/// Markup that could be read as ASCII is not UTF-16, whatever it claims.
const Encoding* declared_as(std::string_view label) {
    const Encoding* encoding = encoding_labelled(label);
    if (encoding != nullptr && encoding->is_utf16()) {
        return &utf8();
    }
    return encoding != nullptr && encoding->name == "x-user-defined" ? &windows_1252() : encoding;
}

/// The encoding in the first `key=label` of `text`, where the label may be quoted.
const Encoding* declared_after(std::string_view key, std::string_view text) {
    do {
        const std::size_t at = text.find(key);
        if (at == std::string_view::npos) {
            return nullptr;
        }
        text.remove_prefix(at + key.size());
        text = {std::ranges::find_if_not(text, is_space), text.end()};
    } while (!text.starts_with('='));

    text = trim(text.substr(1));
    if (!text.starts_with('"') && !text.starts_with('\'')) {
        return declared_as(text.substr(0, text.find_first_of("; \t\n\f\r")));
    }
    const std::size_t close = text.find(text.front(), 1);
    return close == std::string_view::npos ? nullptr : declared_as(text.substr(1, close - 1));
}

const Encoding* declared_by(const Token& token) {
    if (token.kind != TokenKind::start_tag || token.tag != Tag::meta) {
        return nullptr;
    }
    if (const Encoding* encoding = declared_as(token.attribute("charset").value_or(""))) {
        return encoding;
    }
    if (!equals_ignoring_case(token.attribute("http-equiv").value_or(""), "content-type")) {
        return nullptr;
    }
    return declared_after("charset", lowercase(token.attribute("content").value_or("")));
}

/// The first declaration that the parser would meet.
const Encoding* parse_head(std::string_view bytes) {
    TokenStream tokens(bytes);
    bool in_head = true;
    while (const Token* token = tokens.next()) {
        if (!in_head && token->offset >= prescan_size) {
            break;
        }
        if (const Encoding* encoding = declared_by(*token)) {
            return encoding;
        }
        // An image here is nearly always a counter inside `noscript`, which browsers read as text.
        if (token->kind == TokenKind::start_tag && token->tag != Tag::img) {
            in_head = in_head && (belongs_in_head(token->tag) || tokens.in_template());
        }
    }
    return nullptr;
}

/// The prescan knows nothing of scripts and styles, so it also finds a `meta` written inside them.
const Encoding* prescan(std::string_view bytes) {
    Tokenizer tokenizer(bytes.substr(0, prescan_size));
    while (true) {
        const Token& token = tokenizer.next();
        const Encoding* encoding = declared_by(token);
        if (encoding != nullptr || token.kind == TokenKind::end_of_file) {
            return encoding;
        }
    }
}

}  // namespace

const Encoding* encoding_in_meta(std::string_view bytes) {
    // Browsers start with the prescan's answer, and change it if the parser meets another.
    const Encoding* encoding = parse_head(bytes);
    return encoding != nullptr ? encoding : prescan(bytes);
}

const Encoding* encoding_in_xml_declaration(std::string_view bytes) {
    using namespace std::string_view_literals;
    if (bytes.starts_with("<\0?\0x\0"sv)) {
        return encoding_labelled("utf-16le");
    }
    if (bytes.starts_with("\0<\0?\0x"sv)) {
        return encoding_labelled("utf-16be");
    }
    if (!bytes.starts_with("<?xml")) {
        return nullptr;
    }
    return declared_after("encoding", split_once(bytes.substr(0, prescan_size), '>').first);
}

}  // namespace amble::html
