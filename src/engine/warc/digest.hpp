#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace amble::warc {

/// "sha1:" and the base32 SHA-1 of the pieces, which is what replay and index tools expect.
std::string digest(std::initializer_list<std::string_view> pieces);

}  // namespace amble::warc
