#pragma once

#include <string_view>

namespace amble::audit {

/// Whether a title or heading says that the page is missing. "How to fix a 404" does not.
bool reads_as_not_found(std::string_view text);

}  // namespace amble::audit
