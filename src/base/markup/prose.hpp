#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace amble {

/// A sentence or a few, to be given as Markdown, HTML or plain text.
class Prose {
public:
    enum class Style { plain, code, link };

    struct Span {
        Style style;
        std::string text;
    };

    Prose() = default;
    /// In `pattern`, backticks mark code and angle brackets a web or mail address. Each {} takes
    /// the next value, which stays text whatever it holds.
    Prose(const char* pattern, std::initializer_list<std::string_view> values = {});

    /// Adds a sentence.
    Prose& operator+=(const Prose& next);
    const std::vector<Span>& spans() const { return spans_; }

private:
    std::vector<Span> spans_;
};

using Points = std::vector<Prose>;

/// Exact, and with its unit in full: "7 seconds", "70 seconds", "5 minutes", "24 hours".
std::string in_words(Duration duration);

}  // namespace amble
