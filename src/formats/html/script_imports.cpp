// As much of JavaScript's lexer as it takes to tell a string from a comment, a template or a
// regular expression. Without a parser the last is a guess, and a wrong one costs the rest of a
// line.

#include "formats/html/script_imports.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/text.hpp"

namespace amble::html {
namespace {

bool is_in_word(char c) {
    return is_alnum(c) || c == '_' || c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

bool is_quote(char c) {
    return c == '"' || c == '\'' || c == '`';
}

/// Gives words, whole strings with their quotes, and single signs.
class ScriptLexer {
public:
    explicit ScriptLexer(std::string_view script) : rest_(script) {}

    /// Empty at the end.
    std::string_view next() {
        skip_spaces_and_comments();
        const std::size_t size = rest_.empty() ? 0 : size_of_token();
        last_ = rest_.substr(0, size);
        rest_.remove_prefix(last_.size());
        return last_;
    }

private:
    void skip_spaces_and_comments() {
        while (true) {
            rest_ = {std::ranges::find_if_not(rest_, is_space), rest_.end()};
            if (!rest_.starts_with("//") && !rest_.starts_with("/*")) {
                return;
            }
            const std::string_view end = rest_[1] == '/' ? "\n" : "*/";
            const std::size_t at = rest_.find(end, 2);
            rest_.remove_prefix(at == std::string_view::npos ? rest_.size() : at + end.size());
        }
    }

    std::size_t size_of_token() {
        const char first = rest_.front();
        if (is_in_word(first)) {
            return static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_in_word) -
                                            rest_.begin());
        }
        if (first == '`' || (first == '}' && !braces_.empty() && braces_.back() == 0)) {
            return size_of_template_part();
        }
        if (is_quote(first) || (first == '/' && may_start_expression())) {
            return size_up_to(first);
        }
        if (!braces_.empty() && (first == '{' || first == '}')) {
            braces_.back() += first == '{' ? 1 : -1;
        }
        return 1;
    }

    bool may_start_expression() const {
        const char before = last_.empty() ? ';' : last_.back();
        return is_in_word(before) ? last_ == "return" || last_ == "typeof" || last_ == "case"
                                  : !is_quote(before) && before != ')' && before != ']';
    }

    /// Of a string or a regular expression. Neither goes on past its line.
    std::size_t size_up_to(char end) const {
        bool is_in_class = false;
        std::size_t at = 1;
        for (; at < rest_.size() && rest_[at] != '\n' && (is_in_class || rest_[at] != end); ++at) {
            is_in_class = end == '/' && (is_in_class ? rest_[at] != ']' : rest_[at] == '[');
            at += rest_[at] == '\\' ? 1 : 0;
        }
        return at + 1;
    }

    /// From its "`" or "}" to its next "${" or its end.
    std::size_t size_of_template_part() {
        if (rest_.front() == '}') {
            braces_.pop_back();
        }
        std::size_t at = 1;
        for (; at < rest_.size() && rest_[at] != '`'; ++at) {
            if (rest_.substr(at).starts_with("${")) {
                braces_.push_back(0);
                return at + 2;
            }
            at += rest_[at] == '\\' ? 1 : 0;
        }
        return at + 1;
    }

    std::string_view rest_;
    std::string_view last_;
    /// For each "${" that is open, how many braces are open inside it.
    std::vector<int> braces_;
};

/// Empty unless the token is a whole string.
std::string text_of_string(std::string_view token) {
    if (token.size() < 2 || !is_quote(token.front()) || token.back() != token.front()) {
        return {};
    }
    std::string text(token.substr(1, token.size() - 2));
    std::erase(text, '\\');  // As in "\/js\/app.js".
    return text;
}

/// Its `src`, if the markup holds that whole.
void report_written_file(std::string_view markup, const ReferenceSink& sink) {
    constexpr std::string_view attribute = " src=";
    const std::size_t at = markup.find(attribute);
    const std::string_view value =
        at == std::string_view::npos ? "" : markup.substr(at + attribute.size());
    const std::size_t end = value.starts_with('"') || value.starts_with('\'')
                                ? value.find(value.front(), 1)
                                : std::string_view::npos;
    if (end != std::string_view::npos && end > 1) {
        sink(value.substr(1, end - 1));
    }
}

/// A bare name, such as "react", means something only to a bundler or an import map.
void report_module(std::string_view token, const ReferenceSink& sink) {
    const std::string name = text_of_string(token);
    const bool is_url =
        std::ranges::any_of(std::array{"./", "../", "/", "http://", "https://"},
                            [&name](std::string_view start) { return name.starts_with(start); });
    if (is_url && !name.ends_with('/')) {
        sink(name);
    }
}

}  // namespace

void find_imports(std::string_view script, const ReferenceSink& sink) {
    if (!script.contains("import") && !script.contains("export") && !script.contains(".write")) {
        return;
    }
    ScriptLexer lexer(script);
    // The tokens before this one, the latest first.
    std::array<std::string_view, 4> before;
    for (std::string_view token = lexer.next(); !token.empty(); token = lexer.next()) {
        const bool ends_argument = token == ")" || token == ",";
        if (before[0] == "import" || before[0] == "from") {
            report_module(token, sink);
        } else if (ends_argument && before[1] == "(" && before[2] == "import" && before[3] != ".") {
            report_module(before[0], sink);
        } else if (before[0] == "(" && before[1].starts_with("write") && before[3] == "document") {
            report_written_file(text_of_string(token), sink);
        } else if (token == "import" && before[0] == "," && before[2] == "(" &&
                   before[3] == "URL") {
            const std::string file = text_of_string(before[1]);
            if (names_a_resource(file) && !file.ends_with('/') && !file.ends_with('.')) {
                sink(file);
            }
        }
        std::shift_right(before.begin(), before.end(), 1);
        before[0] = token;
    }
}

void find_mapped_modules(std::string_view import_map, const ReferenceSink& sink) {
    ScriptLexer lexer(import_map);
    for (std::string_view token = lexer.next(); !token.empty(); token = lexer.next()) {
        if (token == ":") {
            report_module(lexer.next(), sink);
        }
    }
}

std::vector<Url> read_script(std::string_view script, const Url& url) {
    return resolve_references(url, [script](const auto& sink) { find_imports(script, sink); });
}

}  // namespace amble::html
