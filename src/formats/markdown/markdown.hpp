#pragma once

#include <optional>
#include <string>

#include "formats/document/document.hpp"
#include "formats/dom/excerpt.hpp"
#include "formats/url/url.hpp"

// GitHub Flavored Markdown. It never holds HTML, and a site's text is escaped so that it stays
// text. The last line has no line end. Writing takes linear time.
namespace amble::markdown {

/// Addresses are resolved against `base`. A link whose address is relative when there is no base,
/// or is not one of the web, mail or the telephone, becomes plain text.
std::string from_html(const dom::Excerpt& content, const std::optional<Url>& base);

/// Plain text, which has no structure but its spacing, becomes one block of code.
std::string from_document(const document::Contents& contents);

}  // namespace amble::markdown
