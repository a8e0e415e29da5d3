#pragma once

#include <string_view>

// Short lists of words, each kept as one string with spaces between.
namespace amble {

bool is_one_of(std::string_view word, std::string_view list);
/// The same for a word in any case. The list is in lower case.
bool is_listed(std::string_view word, std::string_view list);

}  // namespace amble
