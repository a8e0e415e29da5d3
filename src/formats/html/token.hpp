#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "formats/html/entities.hpp"
#include "formats/html/tag.hpp"

namespace amble::html {

enum class TokenKind { text, start_tag, end_tag, comment, doctype, end_of_file };

/// As written: in any case, and not decoded. The value is without its quotes.
struct Attribute {
    std::string_view name;
    std::string_view value;
};

/// Views of the input. Nothing is copied or decoded until it is asked for.
struct Token {
    TokenKind kind = TokenKind::end_of_file;
    /// All of the token, and where that starts in the input.
    std::string_view source;
    std::size_t offset = 0;
    /// As written: a tag's name, the text, or what is inside a comment or DOCTYPE.
    std::string_view data;
    TextKind text_kind = TextKind::data;

    /// `other` unless this is a tag.
    Tag tag = Tag::other;
    bool self_closing = false;
    /// In the order written, repeats included.
    std::span<const Attribute> attributes;

    /// The decoded `data` of text or a comment.
    std::string text() const { return decode(data, text_kind); }
    /// A tag's name in lower case.
    std::string name() const;

    /// The first attribute called `lower_case_name`, which is the one that counts.
    const Attribute* find(std::string_view lower_case_name) const {
        for (const Attribute& each : attributes) {
            if (std::ranges::equal(each.name, lower_case_name,
                                   [](char a, char b) { return to_lower(a) == b; })) {
                return &each;
            }
        }
        return nullptr;
    }
    /// The decoded value of that attribute.
    std::optional<std::string> attribute(std::string_view lower_case_name) const;
    /// The names and values that an element would have: decoded, and without repeats.
    std::vector<std::pair<std::string, std::string>> decoded_attributes() const;
};

struct Doctype {
    /// In lower case.
    std::optional<std::string> name;
    std::optional<std::string> public_identifier;
    std::optional<std::string> system_identifier;
    bool force_quirks = false;
};

/// The parts of a token of kind `doctype`.
Doctype read_doctype(const Token& token);

}  // namespace amble::html
