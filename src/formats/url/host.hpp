#pragma once

#include <string>
#include <string_view>

namespace amble {

/// The host parser of the URL Standard, section 3.5: appends the serialised form of `input`.
/// False if it is no valid host, and then the end of `out` holds nothing of use.
bool append_host(std::string& out, std::string_view input);

}  // namespace amble
