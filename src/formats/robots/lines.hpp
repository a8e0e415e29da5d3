#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "base/time.hpp"

// The syntax of a robots.txt, a line at a time.
namespace amble::robots {

enum class Field { user_agent, allow, disallow, crawl_delay, sitemap, other };

struct Line {
    /// Counted from 1.
    int number = 0;
    /// Without its comment and the white space round it.
    std::string_view text;
    Field field = Field::other;
    std::string_view value;
    /// The field's name is misspelt or lacks its colon, so other crawlers may ignore the line.
    bool is_misspelt = false;

    /// For the fields that are `Field::other`.
    bool is_named(std::string_view name) const {
        return equals_ignoring_case(trim(split_once(text, ':').first), name);
    }
};

/// Iterates over the complete lines in the first `most_read` bytes, skipping blanks and comments.
class LineReader {
public:
    explicit LineReader(std::string_view file);

    /// The line's text lives as long as this reader.
    std::optional<Line> next();

private:
    std::string text_;
    std::size_t position_ = 0;
    int number_ = 0;
};

/// Whether the value of an Allow or Disallow line could match any URL.
constexpr bool is_path_pattern(std::string_view value) {
    return value.starts_with('/') || value.starts_with('*');
}

/// Reads "10", "0.5", "0,5" or "10 seconds", up to `longest_crawl_delay`.
std::optional<Duration> parse_crawl_delay(std::string_view value);

/// Whether `name` starts with `token` as a whole word: "amble/1.0" does, "Amble-News" does not.
bool has_leading_token(std::string_view name, std::string_view token);

}  // namespace amble::robots
