// As much of CSS Syntax Level 3's tokenizer as it takes to tell a URL from text that looks like
// one.

#include "formats/html/css.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/html/convert.hpp"
#include "formats/html/page.hpp"
#include "formats/html/references.hpp"

namespace amble::html {
namespace {

constexpr bool is_newline(char c) {
    return c == '\n' || c == '\r' || c == '\f';
}

constexpr auto name_characters = [] {
    std::array<bool, 256> table{};
    for (std::size_t byte = 0; byte < table.size(); ++byte) {
        table[byte] =
            is_alnum(static_cast<char>(byte)) || byte == '-' || byte == '_' || byte >= 0x80;
    }
    return table;
}();

constexpr auto is_name_character = [](char c) {
    return name_characters[static_cast<unsigned char>(c)];
};

class CssReader {
public:
    CssReader(std::string_view css, const ReferenceSink& sink) : rest_(css), sink_(&sink) {}

    void read() {
        while (!rest_.empty()) {
            if (at_quote()) {
                on_string(take_string());
            } else if (is_name_character(rest_.front()) || at_escape()) {
                on_name(take_name());
            } else if (rest_.starts_with("/*")) {
                skip_comment();
            } else {
                on_delimiter(take());
            }
        }
    }

private:
    /// What stands between an at-keyword and its ";" or block. Of those only `@import` loads a URL,
    /// and only its first: that of `@namespace` or `@supports` is never fetched.
    enum class Prelude { none, import, other };

    void on_delimiter(char c) {
        if (c == '@') {
            prelude_ =
                equals_ignoring_case(take_name(), "import") ? Prelude::import : Prelude::other;
        } else if (c == '#') {
            take_name();
        } else if (c == '(') {
            ++depth_;
        } else if (c == ')' && depth_ > 0) {
            image_set_depth_ = image_set_depth_ == depth_ ? 0 : image_set_depth_;
            --depth_;
        } else if (c == ';' || c == '{' || c == '}') {
            prelude_ = Prelude::none;
            depth_ = 0;
            image_set_depth_ = 0;
        }
    }

    void on_name(std::string_view name) {
        if (!rest_.starts_with('(')) {
            return;
        }
        take();
        if (equals_ignoring_case(name, "url")) {
            skip_spaces();
            if (!at_quote()) {
                report(take_unquoted_url());
                return;
            }
            report(take_string());
        } else if (equals_ignoring_case(name, "image-set") ||
                   equals_ignoring_case(name, "-webkit-image-set")) {
            image_set_depth_ = depth_ + 1;
        }
        ++depth_;
    }

    void on_string(std::string_view text) {
        if (prelude_ == Prelude::import || (depth_ > 0 && depth_ == image_set_depth_)) {
            report(text);
        }
    }

    void report(std::string_view reference) {
        if (prelude_ != Prelude::other && names_a_resource(reference)) {
            (*sink_)(reference);
        }
        if (prelude_ == Prelude::import) {
            prelude_ = Prelude::other;
        }
    }

    /// In any case, and valid until the next call.
    [[gnu::always_inline]] std::string_view take_name() {
        const std::string_view plain(rest_.begin(),
                                     std::ranges::find_if_not(rest_, is_name_character));
        rest_.remove_prefix(plain.size());
        return at_escape() ? take_escaped_name(plain) : plain;
    }

    [[gnu::noinline]] std::string_view take_escaped_name(std::string_view start) {
        escaped_name_ = start;
        while (!rest_.empty() && (is_name_character(rest_.front()) || at_escape())) {
            take_character(escaped_name_);
        }
        return escaped_name_;
    }

    /// Empty if a newline breaks the string.
    std::string take_string() {
        const char quote = take();
        std::string text;
        while (!rest_.empty() && rest_.front() != quote) {
            if (is_newline(rest_.front())) {
                return {};
            }
            if (rest_.front() == '\\' && !at_escape()) {
                take();
                skip_one_space();
            } else {
                take_character(text);
            }
        }
        take();
        return text;
    }

    /// Also takes the ")". Empty if the URL is malformed.
    std::string take_unquoted_url() {
        std::string text;
        bool malformed = false;
        while (!rest_.empty() && rest_.front() != ')') {
            const char c = rest_.front();
            if (is_space(c)) {
                skip_spaces();
                malformed = malformed || !(rest_.empty() || rest_.starts_with(')'));
            } else {
                malformed = malformed || at_quote() || c == '(' || is_control(c) ||
                            (c == '\\' && !at_escape());
                take_character(text);
            }
        }
        take();
        return malformed ? std::string() : text;
    }

    /// Moves a byte or an escape to `text`.
    void take_character(std::string& text) {
        if (at_escape()) {
            take();
            if (hex_value(rest_.front()) >= 0) {
                append_utf8(text, take_hex_escape());
                return;
            }
        }
        text += take();
    }

    char32_t take_hex_escape() {
        char32_t c = 0;
        for (int digits = 0; digits < 6 && !rest_.empty() && hex_value(rest_.front()) >= 0;
             ++digits) {
            c = (c * 16) + static_cast<char32_t>(hex_value(take()));
        }
        skip_one_space();
        return c == 0 || c > 0x10ffff || (c >= 0xd800 && c <= 0xdfff) ? replacement_character : c;
    }

    void skip_comment() {
        const std::size_t end = rest_.find("*/", 2);
        rest_.remove_prefix(end == std::string_view::npos ? rest_.size() : end + 2);
    }
    void skip_spaces() { rest_ = {std::ranges::find_if_not(rest_, is_space), rest_.end()}; }
    void skip_one_space() {
        if (!rest_.empty() && is_space(rest_.front())) {
            rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
        }
    }

    /// NUL at the end.
    char take() {
        const char c = rest_.empty() ? '\0' : rest_.front();
        rest_.remove_prefix(rest_.empty() ? 0 : 1);
        return c;
    }
    bool at_quote() const { return rest_.starts_with('"') || rest_.starts_with('\''); }
    bool at_escape() const { return rest_.size() > 1 && rest_[0] == '\\' && !is_newline(rest_[1]); }

    std::string_view rest_;
    const ReferenceSink* sink_;
    std::string escaped_name_;
    Prelude prelude_ = Prelude::none;
    /// How many parentheses are open, and which of them is an `image-set(`, or 0.
    std::size_t depth_ = 0;
    std::size_t image_set_depth_ = 0;
};

std::string decode_stylesheet(std::string_view bytes) {
    if (constexpr std::string_view rule = "@charset \""; bytes.starts_with(rule)) {
        const Encoding* encoding =
            encoding_labelled(split_once(bytes.substr(rule.size()), '"').first);
        if (encoding != nullptr && !encoding->is_utf16()) {
            return to_utf8(bytes, *encoding);
        }
    }
    return decode_text_file(bytes);
}

}  // namespace

std::vector<Url> read_stylesheet(std::string_view css, const Url& url) {
    return resolve_references(
        url, [css](const auto& sink) { find_css_references(decode_stylesheet(css), sink); });
}

std::vector<Url> resolve_references(const Url& url,
                                    const std::function<void(const ReferenceSink&)>& find) {
    Spellings spellings;
    find([&](std::string_view reference) {
        if (spellings.size() < most_links) {
            spellings.add(reference);
        }
    });
    Resolver resolver(url, utf8());
    std::vector<Url> urls;
    for (std::uint32_t number = 0; number < spellings.size(); ++number) {
        if (std::optional<Url> resolved = resolver.resolve(spellings[number])) {
            urls.push_back(std::move(*resolved));
        }
    }
    return urls;
}

void find_css_references(std::string_view css, const ReferenceSink& sink) {
    // Most `style` attributes have neither a function nor an at-rule.
    if (css.contains('(') || css.contains('@')) {
        CssReader(css, sink).read();
    }
}

bool names_a_resource(std::string_view reference) {
    reference = trim(reference);
    return !reference.empty() && !reference.starts_with('#') &&
           !starts_with_ignoring_case(reference, "data:");
}

}  // namespace amble::html
