#pragma once

#include <string>
#include <string_view>

namespace amble {

/// The host parser of the URL Standard, section 3.5: appends the serialised form of `input`.
/// Returns false for an invalid host, and may then leave partial output in `out`.
bool append_host(std::string& out, std::string_view input);

}  // namespace amble
