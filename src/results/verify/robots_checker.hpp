#pragma once

#include <memory>
#include <optional>

#include "results/verify/findings.hpp"
#include "results/verify/request_log_reader.hpp"

namespace amble::verify {

/// Checks requests against what one run has read of one origin's robots.txt.
class RobotsChecker {
public:
    /// `rules` is null if the file is no longer archived.
    void take(const LoggedReading& reading, std::shared_ptr<const RobotsFile> rules);
    /// Records a failed reading. Earlier rules are kept, for a job that goes on without the file.
    void fail(const LoggedReading& reading);

    Duration crawl_delay() const { return rules_ ? rules_->crawl_delay() : 0s; }
    void check(const LoggedRequest& request, const Policy& policy, Findings& findings);

private:
    std::optional<Time> read_at_;
    std::shared_ptr<const RobotsFile> rules_;
    bool has_failed_ = false;
    bool is_lost_ = false;
    bool is_purged_ = false;
    /// Whether a request has been checked against this reading.
    bool is_used_ = false;
};

}  // namespace amble::verify
