#pragma once

#include <deque>
#include <vector>

#include "results/verify/findings.hpp"
#include "results/verify/request_log_reader.hpp"

// The checks of pace that span several sites.
namespace amble::verify {

/// Checks the pace of the requests to one IP address.
class AddressPaceChecker {
public:
    /// `site_gap` is the minimum gap of the request's own site. `most_lanes` is the most that an
    /// address could have, given the job's number of sites.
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
class MeanGapChecker {
public:
    /// `last_end` is when the site's previous request ended.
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

    /// The end of a run cuts off long gaps but not short ones, which would bias the mean. So a gap
    /// counts only once the longest possible gap would have been observed too.
    std::deque<Gap> unsettled_;
    RequestId last_;
    std::uint64_t count_ = 0;
    Duration seen_{};
    Duration promised_{};
    double variance_ = 0;
};

}  // namespace amble::verify
