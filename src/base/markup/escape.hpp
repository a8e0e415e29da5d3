#pragma once

#include <string>
#include <string_view>

// Putting text from elsewhere into HTML and XML so that it stays text.
namespace amble {

/// For element content and quoted attribute values, in HTML and XML alike. Bad UTF-8 becomes
/// U+FFFD, and the characters that XML 1.0 forbids are dropped.
std::string escape_markup(std::string_view text);
void append_escaped_markup(std::string& out, std::string_view text);

/// Serialised JSON, respelled so that it cannot end the `script` element that holds it.
std::string json_for_script(std::string_view json);

/// True for an absolute http or https address with no control character or space in it. Any other
/// scheme could run script or open a local file.
bool is_safe_link(std::string_view url);
/// `<a href="url" rel="noreferrer">text</a>`, or just the escaped text unless `is_safe_link`.
std::string html_link(std::string_view url, std::string_view text);

}  // namespace amble
