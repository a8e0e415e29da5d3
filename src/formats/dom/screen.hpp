#pragma once

#include <string>
#include <string_view>

#include "base/error.hpp"

namespace amble::dom {

/// Makes a page fit for gumbo, in one linear pass, or refuses it.
///
/// gumbo searches the open elements for most tags, so a page that is too deep, or deep for too
/// long, is refused here, quickly and always alike. The depth is an estimate: `GuardedParser` stops
/// what slips through. Unclosed formatting tags are common in old pages, and are closed rather than
/// refused. That changes no text and no line number.
Result<std::string> screen(std::string_view utf8);

}  // namespace amble::dom
