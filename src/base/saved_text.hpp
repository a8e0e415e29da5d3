#pragma once

#include <string>
#include <string_view>

#include "base/error.hpp"

// Reading a text file that was saved by an editor, a spreadsheet or a word processor.
namespace amble {

/// Such as "an RTF document", if a file starts as one of the formats that get saved by mistake.
/// Otherwise empty.
std::string_view document_format(std::string_view bytes);

/// As `decode_text_file`, but refuses what is no text. The cause is a clause, such as "is a PDF".
Result<std::string> plain_text_of(std::string_view bytes);

char32_t from_windows_1252(char byte);
/// Reads each byte that is no part of a UTF-8 character as Windows-1252.
std::string with_windows_1252(std::string_view text);

/// `word` without the quotes of any style, the angle brackets or the Markdown link around it.
std::string_view unwrapped(std::string_view word);

/// `plain_text_of`, with the line ends that a TOML parser takes.
Result<std::string> toml_text_of(std::string_view bytes);
/// Explains a TOML syntax error on that line (from 1), if it has a common cause like curly quotes.
Result<> check_typing(std::string_view toml, std::size_t line_number);

}  // namespace amble
