#pragma once

#include <optional>
#include <string_view>

#include "base/time.hpp"

namespace amble::sitemap {

/// Reads every form of the W3C's date and time note, RFC 822, and what real files have instead:
/// "2024/1/5 9:30", "20240105", "5.1.2024", "January 5, 2024", Unix times. What is left out is the
/// earliest it could be, and the zone is then UTC. "05/01/2024" is ambiguous, and gives nothing.
std::optional<Time> parse_date(std::string_view text);

/// Whether `text` is a real date in a form that the sitemap protocol allows.
bool is_w3c_date(std::string_view text);

}  // namespace amble::sitemap
