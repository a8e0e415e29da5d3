#pragma once

#include "base/time.hpp"
#include "formats/url/url.hpp"

// What the dates in URLs say about where a chain of links is going.
namespace amble::traps {

/// Whether the URL stands for a day or a month. One with a title after its date is an article.
bool is_dated(const Url& url);

enum class CalendarStep {
    /// Also a step forwards through the past, which ends at today.
    none,
    /// To a date that few real pages have: one ahead, or back beyond any archive.
    outwards,
    /// To a past date no later than the referrer's, in one calendar or template. Archives do so
    /// too.
    backwards
};

CalendarStep calendar_step(const Url& url, const Url& referrer, Time now);

}  // namespace amble::traps
