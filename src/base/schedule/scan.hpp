#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "base/time.hpp"

// Each function takes one thing off the front of `text`. After a failure `text` is unspecified.
namespace amble::scan {

/// In any case. Takes nothing if it is not there.
bool take_word(std::string_view& text, std::string_view word);
/// "2026-01-31", if the calendar has that day.
std::optional<std::chrono::local_days> take_date(std::string_view& text);
/// "2:30", "02:30:15.250", "2:30 pm" or "2pm", as the time since midnight.
std::optional<Duration> take_time_of_day(std::string_view& text);
/// "+10:00", "-0330" or "+10".
std::optional<std::chrono::minutes> take_utc_offset(std::string_view& text);

}  // namespace amble::scan
