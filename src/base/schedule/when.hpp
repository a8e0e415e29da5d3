#pragma once

#include <string_view>

#include "base/schedule/zone.hpp"

namespace amble {

/// A moment as a person names it: RFC 3339; "2026-01-31" or "2026-01-31 09:05", with an optional
/// offset or zone name; "3d" or "3 days ago"; "now"; "today" or "yesterday", with an optional time.
/// A day with no time means its first moment.
Result<Time> parse_when(std::string_view text, Time now, const Zone& local = Zone::local());

}  // namespace amble
