// Functions are named for the state of the standard that they start in. As the whole input is at
// hand, each covers a run of states with a search where the standard takes a character at a time.

#include "formats/html/tokenizer.hpp"

#include <algorithm>

#include "formats/html/raw_text.hpp"

namespace amble::html {
namespace {

constexpr auto less_than = [](const Masks& masks) { return masks.less_than; };
constexpr auto greater_than = [](const Masks& masks) { return masks.greater_than; };
constexpr auto double_quote = [](const Masks& masks) { return masks.double_quote; };
constexpr auto single_quote = [](const Masks& masks) { return masks.single_quote; };
constexpr auto unquoted_value_end = [](const Masks& masks) {
    return masks.space | masks.greater_than;
};
constexpr auto tag_name_end = [](const Masks& masks) {
    return masks.space | masks.greater_than | masks.solidus;
};
constexpr auto attribute_name_end = [](const Masks& masks) {
    return tag_name_end(masks) | masks.equals;
};

/// `text` without the first of `endings` that it has.
std::string_view without_ending(std::string_view text,
                                std::initializer_list<std::string_view> endings) {
    for (const std::string_view ending : endings) {
        if (text.ends_with(ending)) {
            return text.substr(0, text.size() - ending.size());
        }
    }
    return text;
}

}  // namespace

Tokenizer::Tokenizer(std::string_view input, Scanner scanner)
    : input_(input), window_(input, scanner) {
    attributes_.reserve(16);
}

const Token& Tokenizer::next() {
    while (at_ < input_.size()) {
        if (state_ == State::data ? data() : text_without_markup()) {
            return token_;
        }
    }
    emit(TokenKind::end_of_file, {}, at_);
    return token_;
}

inline bool Tokenizer::data() {
    if (input_[at_] == '<') {
        return tag_open();
    }
    return emit_text(TextKind::data, window_.find(at_, less_than));
}

bool Tokenizer::text_without_markup() {
    const std::string_view rest = input_.substr(at_);
    switch (std::exchange(state_, State::data)) {
        case State::rcdata:
            return emit_text(TextKind::rcdata, at_ + end_of_raw_text(rest, element_));
        case State::rawtext:
            return emit_text(TextKind::raw, at_ + end_of_raw_text(rest, element_));
        case State::script_data:
            return emit_text(TextKind::raw, at_ + end_of_script_data(rest, element_));
        case State::cdata_section:
            return cdata_section();
        default:
            return emit_text(TextKind::raw, input_.size());
    }
}

bool Tokenizer::cdata_section() {
    const std::size_t end = std::min(input_.find("]]>", at_), input_.size());
    const bool emitted = emit_text(TextKind::cdata, end);
    at_ = std::min(end + 3, input_.size());
    return emitted;
}

inline bool Tokenizer::tag_open() {
    const char first = peek(at_ + 1);
    if (first == '/') {
        return end_tag_open();
    }
    if (is_alpha(first)) {
        return tag_name(TokenKind::start_tag, at_ + 1);
    }
    if (first == '!') {
        return markup_declaration_open();
    }
    if (first == '?') {
        return up_to_greater_than(TokenKind::comment, at_ + 1);
    }
    return emit_text(TextKind::data, window_.find(at_ + 1, less_than));
}

inline bool Tokenizer::end_tag_open() {
    const std::size_t start = at_ + 2;
    if (is_alpha(peek(start))) {
        return tag_name(TokenKind::end_tag, start);
    }
    if (start == input_.size()) {
        return emit_text(TextKind::data, start);
    }
    if (input_[start] == '>') {
        at_ = start + 1;
        return false;
    }
    return up_to_greater_than(TokenKind::comment, start);
}

[[gnu::flatten]] bool Tokenizer::tag_name(TokenKind kind, std::size_t start) {
    std::size_t at = window_.find(start, tag_name_end);
    const std::string_view name = between(start, at);
    attributes_.clear();
    bool self_closing = false;
    while (at < input_.size() && input_[at] != '>') {
        self_closing = input_[at] == '/';
        at = before_attribute_name(at);
    }
    if (at == input_.size()) {
        at_ = at;
        return false;
    }
    emit(kind, name, at + 1);
    token_.tag = tag_named(name, input_.size() - start);
    token_.self_closing = self_closing;
    token_.attributes = attributes_;
    return true;
}

inline std::size_t Tokenizer::before_attribute_name(std::size_t at) {
    return is_space(input_[at]) || input_[at] == '/' ? at + 1 : attribute_name(at);
}

inline std::size_t Tokenizer::attribute_name(std::size_t at) {
    // The first character is part of the name even if it is "=".
    const std::size_t name_end = window_.find(at + 1, attribute_name_end);
    std::string_view value;
    std::size_t end = skip_spaces(name_end);
    if (peek(end) == '=') {
        end = before_attribute_value(end + 1, value);
    }
    if (attributes_.size() < most_attributes) {
        Attribute& added = attributes_.emplace_back();
        added.name = between(at, name_end);
        added.value = value;
    }
    return end;
}

inline std::size_t Tokenizer::before_attribute_value(std::size_t at, std::string_view& value) {
    at = skip_spaces(at);
    const char quote = peek(at);
    if (quote != '"' && quote != '\'') {
        value = between(at, window_.find(at, unquoted_value_end));
        return at + value.size();
    }
    const std::size_t close =
        quote == '"' ? window_.find(at + 1, double_quote) : window_.find(at + 1, single_quote);
    value = between(at + 1, close);
    return std::min(close + 1, input_.size());
}

inline std::size_t Tokenizer::skip_spaces(std::size_t at) const {
    while (is_space(peek(at))) {
        ++at;
    }
    return at;
}

bool Tokenizer::markup_declaration_open() {
    const std::size_t start = at_ + 2;
    const std::string_view rest = input_.substr(start);
    if (rest.starts_with("--")) {
        return comment(start + 2);
    }
    if (constexpr std::string_view word = "doctype"; starts_with_ignoring_case(rest, word)) {
        return up_to_greater_than(TokenKind::doctype, start + word.size());
    }
    if (constexpr std::string_view word = "[CDATA["; cdata_allowed_ && rest.starts_with(word)) {
        at_ = start + word.size();
        return cdata_section();
    }
    return up_to_greater_than(TokenKind::comment, start);
}

bool Tokenizer::comment(std::size_t start) {
    token_.text_kind = TextKind::raw;
    for (std::size_t end = window_.find(start, greater_than); end < input_.size();
         end = window_.find(end + 1, greater_than)) {
        const std::string_view inside = between(start, end);
        if (inside.empty() || inside == "-") {
            return emit(TokenKind::comment, {}, end + 1);
        }
        const std::string_view text = without_ending(inside, {"--", "--!"});
        if (text.size() < inside.size()) {
            return emit(TokenKind::comment, text, end + 1);
        }
    }
    const std::string_view text = without_ending(input_.substr(start), {"--!", "--", "-"});
    return emit(TokenKind::comment, text, input_.size());
}

/// The bogus comment state and the DOCTYPE states, which even a quoted ">" ends.
bool Tokenizer::up_to_greater_than(TokenKind kind, std::size_t start) {
    const std::size_t end = window_.find(start, greater_than);
    token_.text_kind = TextKind::raw;
    return emit(kind, between(start, end), std::min(end + 1, input_.size()));
}

inline bool Tokenizer::emit(TokenKind kind, std::string_view contents, std::size_t end) {
    token_.kind = kind;
    token_.source = between(at_, end);
    token_.offset = at_;
    token_.data = contents;
    token_.tag = Tag::other;
    token_.self_closing = false;
    token_.attributes = {};
    at_ = end;
    return true;
}

inline bool Tokenizer::emit_text(TextKind kind, std::size_t end) {
    token_.text_kind = kind;
    return end > at_ && emit(TokenKind::text, between(at_, end), end);
}

}  // namespace amble::html
