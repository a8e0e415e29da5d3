#pragma once

#include <string_view>

// Where the content of an element that holds no markup ends. Both functions return the place of the
// "<" of its end tag, or the size of `content`, and take linear time.
namespace amble::html {

/// The RCDATA and RAWTEXT states.
std::size_t end_of_raw_text(std::string_view content, std::string_view element);
/// The script data states, in which `<!--<script>` hides the next `</script>`.
std::size_t end_of_script_data(std::string_view content, std::string_view element);

}  // namespace amble::html
