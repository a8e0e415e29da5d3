#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <string_view>

namespace amble {

/// Monday is 0.
using Weekdays = std::bitset<7>;

/// Takes "Sat", "monday-friday", "Fri-Mon", "weekdays", "weekends" or "daily" off the front of
/// `text`. Takes nothing if none of these is there.
std::optional<Weekdays> take_weekdays(std::string_view& text);

/// "Mon-Wed,Sat"
std::string format_weekdays(Weekdays chosen);
/// "Monday to Wednesday and Saturday", "every day"
std::string describe_weekdays(Weekdays chosen);

}  // namespace amble
