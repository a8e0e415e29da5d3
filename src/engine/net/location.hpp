#pragma once

#include <string>
#include <string_view>

#include "base/utf8.hpp"
#include "formats/url/percent.hpp"

namespace amble {

/// A Location header's value, fit to be resolved. Browsers keep the bytes of one that is not
/// UTF-8, and escaping them first does the same.
inline std::string reference_in_location(std::string_view location) {
    if (is_valid_utf8(location)) {
        return std::string(location);
    }
    std::string reference;
    append_percent_encoded(reference, location, encode_set::c0_control);
    return reference;
}

}  // namespace amble
