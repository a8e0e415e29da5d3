#pragma once

#include <bitset>
#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "base/schedule/zone.hpp"

namespace amble {

/// The hours of the week in which requests may start. It reads no clock.
class Window {
public:
    /// The same hours on some days. One that passes midnight belongs to the day that it opens on.
    struct Span {
        /// Monday is 0.
        std::bitset<7> days;
        /// Since that day's midnight. `closes` is the later, by 24 hours at most.
        std::chrono::minutes opens{};
        std::chrono::minutes closes{};
        Zone zone;
    };

    /// Days, hours and a zone, of which the zone and one other may be left out:
    /// "22:00-06:00 Europe/Berlin", "Mon-Fri 9am-5pm", "weekends UTC". A ";" joins several.
    static Result<Window> parse(std::string_view text, const Zone& local = Zone::local());

    /// From now on it is open whenever `other` is, too.
    void add(const Window& other);
    const std::vector<Span>& spans() const { return spans_; }

    bool is_open(Time time) const { return next_open(time) == time; }
    /// `time` itself if it is open then.
    Time next_open(Time time) const;
    /// In an average week, from 0 to 1.
    double share_open() const;

    /// With every zone named, so that `parse` reads it back: "Mon-Fri 22:00-06:00 Europe/Berlin".
    std::string to_string() const;
    /// For a sentence: "from 22:00 to 06:00, Monday to Friday (Europe/Berlin)".
    std::string describe() const;

private:
    std::vector<Span> spans_;
};

}  // namespace amble
