#pragma once

#include <optional>
#include <string_view>

#include "base/time.hpp"

namespace amble::sitemap {

/// Parses W3C dates, RFC 822 dates, and the other forms found in real files: "2024/1/5 9:30",
/// "20240105", "5.1.2024", "January 5, 2024", Unix times. Missing fields take their lowest value,
/// and a missing zone means UTC. "05/01/2024" is ambiguous, and gives nothing.
std::optional<Time> parse_date(std::string_view text);

/// Whether `text` is a real date in a form that the sitemap protocol allows.
bool is_w3c_date(std::string_view text);

}  // namespace amble::sitemap
