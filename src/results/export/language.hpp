#pragma once

#include <string>
#include <string_view>

namespace amble {

/// The ISO 639 code of the language that most of `text` is in, such as "en" or "zh". Templates
/// often declare the wrong one, so `declared` decides only for text that is too short to tell by.
/// Empty if neither tells.
std::string language_of(std::string_view text, std::string_view declared);

/// The ISO 639 code in a tag such as "pt-BR". Empty if it holds none.
std::string language_code(std::string_view tag);

/// In English; the code itself if it is unknown.
std::string language_name(const std::string& code);

}  // namespace amble
