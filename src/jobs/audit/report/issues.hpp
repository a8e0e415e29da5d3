#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "jobs/audit/checks/results.hpp"

namespace amble::audit {

/// All the findings of one fault, as indices into `Results::findings` in the order of their URLs.
using Cause = std::span<const std::uint32_t>;

/// What one check found at one severity.
struct Issue {
    CheckId check;
    Severity severity = Severity::notice;
    /// The most widespread first.
    std::vector<Cause> causes;
    /// How many different URLs have it.
    std::size_t urls = 0;
    /// The same count, with each URL weighted by its link score.
    std::uint64_t reach = 0;
};

/// An audit's findings in the order in which to fix them: by severity, and then by reach.
class Issues {
public:
    explicit Issues(const Results& results);
    /// The causes point into this object.
    Issues(const Issues&) = delete;
    Issues& operator=(const Issues&) = delete;
    ~Issues() = default;

    std::span<const Issue> ranked() const { return issues_; }

private:
    std::vector<std::uint32_t> order_;
    std::vector<Issue> issues_;
};

}  // namespace amble::audit
