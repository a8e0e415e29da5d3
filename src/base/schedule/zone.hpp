#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "base/time.hpp"

namespace amble {

/// What a calendar and a clock on the wall say, in no particular zone.
using LocalTime = std::chrono::local_time<Duration>;

/// A time zone from the system's IANA database. Cheap to copy.
class Zone {
public:
    /// UTC.
    Zone();
    /// Such as "Australia/Sydney", in any case; or an offset from UTC, such as "+10:00" or "Z".
    static Result<Zone> named(std::string_view name);
    /// The zone of TZ, else of /etc/localtime, else UTC.
    static Zone local();

    const std::string& name() const;

    LocalTime to_local(Time time) const;
    /// The first moment at which the zone's clocks say `local` or later. So a time that they show
    /// twice means the first, and one that they jump over means the jump.
    Time to_time(LocalTime local) const;
    /// For people: "2026-01-31 02:30:00 AEDT".
    std::string format(Time time) const;

private:
    struct Rules;
    explicit Zone(Rules rules);

    std::shared_ptr<const Rules> rules_;
};

}  // namespace amble
