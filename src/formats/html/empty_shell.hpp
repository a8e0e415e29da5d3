#pragma once

#include <string_view>

namespace amble::html {

/// Whether a page leaves its content to scripts, so that a reader without them sees next to
/// nothing. `markup` is in UTF-8, or another encoding that keeps ASCII. It stops at the first real
/// text.
bool is_empty_shell(std::string_view markup);

}  // namespace amble::html
