#pragma once

#include <string_view>
#include <vector>

#include "formats/html/scan.hpp"
#include "formats/html/skip.hpp"
#include "formats/html/token.hpp"

namespace amble::html {

/// The states that the standard's tree builder can put the tokenizer in.
enum class State { data, rcdata, rawtext, script_data, plaintext, cdata_section };

/// The tokenizer of the HTML Standard, section 13.2.5. It takes linear time, never fails, and reads
/// any bytes in which ASCII stands for itself. It does not know that `<script>` starts a script:
/// for a whole document use `TokenStream`, which tells it.
class Tokenizer {
public:
    /// A tag's further attributes are read but not listed.
    static constexpr std::size_t most_attributes = 250'000;

    /// `input` must outlive the tokenizer.
    explicit Tokenizer(std::string_view input, Scanner scanner = fastest_scanner());

    /// Valid until the next call. Text may come in several tokens. `</>`, and a tag that the input
    /// ends in, give none.
    const Token& next();

    /// Passes quickly over tokens, but over no start tag that `filter` stops at. Does nothing
    /// outside the data state.
    void skip(const TagFilter& filter) {
        if (state_ == State::data) {
            at_ = skip_plain_markup(window_, at_, filter);
        }
    }

    /// The state lasts until the end tag of `element`, which must outlive it.
    void switch_to(State state, std::string_view element = {}) {
        state_ = state;
        element_ = element;
    }
    /// `<![CDATA[` starts a section in SVG and MathML, and a comment elsewhere.
    void allow_cdata(bool allowed) { cdata_allowed_ = allowed; }

private:
    // Each reads from `at_` on, and says whether that gave a token.
    bool data();
    bool text_without_markup();
    bool cdata_section();
    bool tag_open();
    bool end_tag_open();
    bool tag_name(TokenKind kind, std::size_t start);
    bool markup_declaration_open();
    bool comment(std::size_t start);
    bool up_to_greater_than(TokenKind kind, std::size_t start);

    // Each reads from `at` on, and returns where it stopped.
    std::size_t before_attribute_name(std::size_t at);
    std::size_t attribute_name(std::size_t at);
    std::size_t before_attribute_value(std::size_t at, std::string_view& value);
    std::size_t skip_spaces(std::size_t at) const;

    bool emit(TokenKind kind, std::string_view contents, std::size_t end);
    bool emit_text(TextKind kind, std::size_t end);

    /// NUL past the end.
    char peek(std::size_t at) const { return at < input_.size() ? input_[at] : '\0'; }
    std::string_view between(std::size_t start, std::size_t end) const {
        return {input_.data() + start, end - start};
    }

    std::string_view input_;
    Window window_;
    std::size_t at_ = 0;
    State state_ = State::data;
    std::string_view element_;
    bool cdata_allowed_ = false;
    Token token_;
    std::vector<Attribute> attributes_;
};

}  // namespace amble::html
