#pragma once

#include <string_view>

#include "formats/html/encoding.hpp"

namespace amble::html {

/// For a document that declares nothing: UTF-8 if it reads as that, else what its statistics
/// suggest, else windows-1252, which is also what browsers call plain ASCII.
const Encoding& guess_encoding(std::string_view bytes);

}  // namespace amble::html
