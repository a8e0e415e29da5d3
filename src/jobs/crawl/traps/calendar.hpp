#pragma once

#include "base/time.hpp"
#include "formats/url/url.hpp"

// Detects endless calendars from the dates in URLs.
namespace amble::traps {

/// Whether the URL stands for a day or a month. One with a title after its date is an article.
bool is_dated(const Url& url);

/// Whether the URL has a word for an event, and none for a calendar.
bool names_an_event(const Url& url);

enum class CalendarStep {
    /// Includes a step forwards between past dates, since such a chain ends at today.
    none,
    /// To a date that few real pages have: in the future, or earlier than any archive.
    outwards,
    /// To a past date no later than the referrer's, in one calendar or template. Real archives too.
    backwards
};

CalendarStep calendar_step(const Url& url, const Url& referrer, Time now);

}  // namespace amble::traps
