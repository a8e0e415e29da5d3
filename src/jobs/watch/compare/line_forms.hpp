#pragma once

#include <string>
#include <string_view>

namespace amble::watch {

/// The line without what changes though nobody edits it, or changes nothing for a reader: times
/// like "3 days ago", counts of views, a copyright's year, spaces round punctuation, and the style
/// of quotes and dates.
std::string steady_form(std::string_view line);

/// Without the reference numbers, addresses and times that an error page shows.
std::string without_references(std::string text);

/// With the links that the line names cut at their queries.
std::string without_queries(std::string line);

/// Whether it holds a price or says what can be had. People watch such lines because they flip.
bool is_vital(std::string_view line);

}  // namespace amble::watch
