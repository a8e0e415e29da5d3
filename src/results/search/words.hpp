#pragma once

#include <string>
#include <string_view>

// SQLite's tokenizer splits text at spaces and punctuation, which Chinese, Japanese and Thai do not
// put between words. There each character is made a word, and a search looks for a phrase of them.
namespace amble::search {

/// One printable line, with an invisible separator round each such character.
std::string for_tokenizer(std::string_view text);
/// Takes the separators out again.
std::string for_reading(std::string_view text);

/// Whether the tokenizer would find a word in it.
bool has_a_word(std::string_view text);

}  // namespace amble::search
