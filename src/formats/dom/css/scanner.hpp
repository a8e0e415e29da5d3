#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace amble::dom::css {

/// Reads the tokens of a selector, as CSS Syntax has them. Methods throw `Failure`.
class Scanner {
public:
    explicit Scanner(std::string_view text) : text_(text) {}

    bool at_end() const { return at_ >= text_.size(); }
    /// A null character past the end.
    char peek(std::size_t ahead = 0) const;
    std::size_t position() const { return at_; }

    /// Takes `expected`, in any case, if it comes next.
    bool take(std::string_view expected);
    void expect(std::string_view expected, std::string_view remedy);
    /// Skips comments too. Returns whether there was any white space.
    bool skip_spaces();

    bool at_name() const;
    /// `what` says, for an error, which kind of name is due.
    std::string take_name(std::string_view what);
    /// A string in quotes, or a bare word.
    std::string take_value();
    std::optional<std::int64_t> take_digits();

    [[noreturn]] void fail_at(std::size_t position, std::string_view cause,
                              std::string_view remedy) const;
    [[noreturn]] void fail_expecting(std::string_view what, std::string_view remedy) const;

private:
    void skip_comments();
    std::string take_name_characters();
    void take_escape(std::string& text);

    std::string_view text_;
    std::size_t at_ = 0;
};

}  // namespace amble::dom::css
