#include "formats/url/scheme.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace amble {

std::string scheme_of(std::string_view reference) {
    const std::string_view start = split_once(reference, ':').first;
    const auto fits = [](char c) { return is_alnum(c) || c == '+' || c == '-' || c == '.'; };
    const bool is_scheme = reference.contains(':') && !start.empty() && is_alpha(start.front()) &&
                           std::ranges::all_of(start, fits);
    return is_scheme ? lowercase(start) : "";
}

}  // namespace amble
