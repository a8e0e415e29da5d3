#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/store/restrictions.hpp"
#include "results/verify/findings.hpp"
#include "results/verify/request_log_reader.hpp"

// Checks a request log against what was promised. It is an independent implementation: it shares
// only the `Policy` struct with src/engine/gate and src/formats/robots, so it catches their bugs.
namespace amble::verify {

struct Terms {
    /// Edits the policy that each run recorded, to check against other promises. May be empty.
    std::function<void(PerSite<PolicySnapshot>&)> amend;
    /// Each replaces the windows recorded for its host. One without a host replaces them all.
    std::vector<Restriction> windows;
    /// In addition to those that the job recorded.
    std::vector<Restriction> restrictions;

    /// Only requests from this time on, and to this host, its subdomains or its address, are
    /// judged.
    Time since = Time::min();
    std::string host;
    /// Of each kind of breach.
    std::size_t most_listed = 10;
};

/// Takes time linear in the log, and memory in proportion to its sites.
Findings replay(RequestLogReader& log_reader, const Terms& terms);

std::string to_text(const Findings& findings, RequestLogReader& log_reader);
std::string to_json(const Findings& findings, RequestLogReader& log_reader);

/// "2026-01-31T09:05:00.250Z  GET https://example.com/  200, 41.3 KB in 120 ms"
std::string request_line(const LoggedRequest& request);

}  // namespace amble::verify
