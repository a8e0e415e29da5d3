#pragma once

#include <deque>
#include <vector>

#include "results/verify/findings.hpp"
#include "results/verify/request_log_reader.hpp"

// The promises about pace that span sites.
namespace amble::verify {

/// The recent requests to one IP address.
class AddressRecord {
public:
    /// `site_gap` is the least gap of the request's own site; `most_lanes`, all that the job's
    /// sites together could earn one address.
    void check(const LoggedRequest& request, const Policy& policy, Duration site_gap,
               int most_lanes, Findings& findings);

private:
    struct Turn {
        RequestId request;
        Time ended_at;
    };

    std::vector<Turn> turns_;
};

/// Whether one run's random gaps are as long on average as was promised.
class MeanGap {
public:
    /// `last_end` is that of the site's request before.
    void add(const LoggedRequest& request, const Policy& policy, Time last_end);
    /// Ends the run.
    void conclude(Findings& findings);

private:
    struct Gap {
        /// When the longest gap that could have been drawn would have ended.
        Time settled_at;
        RequestId request;
        Duration length;
        Duration least;
        Duration mean;
    };

    /// A run's end cuts off long gaps and keeps short ones, so a gap waits here until it is
    /// certain that any other would have been seen too.
    std::deque<Gap> unsettled_;
    RequestId last_;
    std::uint64_t count_ = 0;
    Duration seen_{};
    Duration promised_{};
    double variance_ = 0;
};

}  // namespace amble::verify
