#pragma once

#include <string_view>

#include "base/bytes.hpp"

// Error pages that stand in for a page, although they come with status 200.
namespace amble::html {

/// Weaker signs of an error count only on a page with less text than this.
constexpr Bytes short_page{1000};

/// Whether a page is empty, or tells of any error: a missing page, a server's trouble, maintenance.
bool is_error_page(std::string_view title, std::string_view text);

/// Whether a few lines have the words of a refusal or an apology. A real page may have them too, so
/// this is only one sign among others.
bool speaks_of_trouble(std::string_view text);

/// Whether a title or a heading says that the page is missing, and does not merely discuss that.
bool reads_as_not_found(std::string_view text);

}  // namespace amble::html
