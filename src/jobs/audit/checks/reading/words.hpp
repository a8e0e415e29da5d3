#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "jobs/audit/checks/facts.hpp"

// Measures of a text.
namespace amble::audit {

/// Code points.
std::size_t count_characters(std::string_view text);
/// How wide it is shown, in Latin letters: a Chinese, Japanese or Korean character takes two, and a
/// combining mark none.
std::size_t shown_width_of(std::string_view text);

/// In scripts that put no spaces between words this is an estimate: a Chinese or Japanese character
/// is a word, and so are five of Thai, Lao, Khmer or Burmese.
std::uint32_t count_words(std::string_view text);

/// How many of the words of `text` are not in `earlier`, or not as often.
std::uint32_t count_added_words(std::string_view text, std::string_view earlier);

/// Nothing for fewer than 20 words.
std::optional<Sketch> sketch_of(std::string_view text);
/// The share of word pairs that the two texts have in common, give or take 2 points near 90.
unsigned percent_alike(const Sketch& a, const Sketch& b);

/// Flesch reading ease of the lines that read as English prose, so not of menus, tables or code.
/// Nothing if they come to under 100 words.
std::optional<double> reading_ease(std::string_view text);

/// Whether an attribute such as `rel` or `role` has `word`, in any case.
bool has_word(std::string_view attribute, std::string_view word);

}  // namespace amble::audit
