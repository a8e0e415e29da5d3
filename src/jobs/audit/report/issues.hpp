#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "jobs/audit/checks/results.hpp"

namespace amble::audit {

/// All the findings of one fault, as indices into `Results::findings` in the order of their URLs.
using Cause = std::span<const std::uint32_t>;

/// What one check found at one severity. Each of its findings is a case.
struct Issue {
    CheckId check;
    Severity severity = Severity::notice;
    /// The most harmful first.
    std::vector<Cause> causes;
    std::size_t cases = 0;
    /// How many different URLs have it.
    std::size_t urls = 0;
    /// To indexable pages, by the cases that follow from no other issue.
    double harm = 0;
    /// Its place among what to fix first, from 1. Nothing if all its cases follow from other
    /// issues.
    std::optional<std::size_t> priority;
    /// The other checks that have cases which follow from this issue's.
    std::vector<CheckId> consequences;
};

/// An audit's findings in the order in which to fix them: by severity, and then by harm.
/// The terminal, the report, the web app and the exports all take their order and counts from here.
class Issues {
public:
    explicit Issues(const Results& results);
    /// The causes point into this object.
    Issues(const Issues&) = delete;
    Issues& operator=(const Issues&) = delete;
    ~Issues() = default;

    std::span<const Issue> ranked() const { return issues_; }
    /// How many issues of that severity a URL has.
    std::uint16_t count_at(UrlId id, Severity severity) const {
        return counts_[id.value].at(std::to_underlying(severity));
    }

private:
    void measure(Issue& issue, const Results& results);

    std::vector<std::array<std::uint16_t, 3>> counts_;
    std::vector<std::uint32_t> order_;
    std::vector<Issue> issues_;
};

}  // namespace amble::audit
