#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "engine/gate/pace.hpp"

namespace amble {

/// Paces one IP address, which all the sites on it share. It has one or more lanes. A lane carries
/// as many requests at once as one site may have, and waits the address gap after each.
class Lanes {
public:
    void add_domain() { ++domains_; }

    /// When a site with this pace may use a lane, or nothing if an open request must end first.
    /// Earlier runs are assumed to have used every lane until `quiet_since`.
    std::optional<Time> free_at(const Pace& site, Time quiet_since) const;

    void open() { ++open_; }
    void close(Time ended_at, const Policy& policy);
    int count(const Policy& policy) const;

    bool is_open() const { return open_ > 0; }
    Time last_end() const { return std::max(ends_.empty() ? Time() : ends_.front(), taken_over_); }
    /// Another machine may have used every lane until then.
    void take_over(Time last_end) { taken_over_ = last_end; }

private:
    /// When the most recent requests ended, newest first.
    std::vector<Time> ends_;
    Time taken_over_;
    int domains_ = 0;
    int open_ = 0;
};

}  // namespace amble
