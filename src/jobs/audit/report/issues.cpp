#include "jobs/audit/report/issues.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace amble::audit {
namespace {

/// Link scores go up to 100, so the strongest page weighs as much as five without inlinks.
constexpr std::uint64_t least_weight = 25;

/// Findings without a cause are grouped by their evidence.
auto cause_key(const Finding& finding) {
    const bool has_cause = finding.cause != TextId{};
    return std::tuple(finding.check.value, finding.severity, has_cause,
                      (has_cause ? finding.cause : finding.detail).value);
}

void measure(Issue& issue, const Results& results) {
    std::vector<bool> seen(results.url_metrics.size());
    for (const Cause cause : issue.causes) {
        for (const std::uint32_t index : cause) {
            const UrlId url = results.findings[index].url;
            if (!seen[url.value]) {
                seen[url.value] = true;
                ++issue.urls;
                issue.reach += least_weight + results.metrics(url).link_score;
            }
        }
    }
}

void rank_causes(Issue& issue, const Results& results) {
    std::ranges::stable_sort(issue.causes, std::greater(), [&](Cause cause) {
        const UrlId url = results.findings[cause.front()].url;
        return std::pair(cause.size(), results.metrics(url).link_score);
    });
}

}  // namespace

Issues::Issues(const Results& results) : order_(results.findings.size()) {
    std::iota(order_.begin(), order_.end(), 0U);
    std::ranges::stable_sort(order_, {}, [&](std::uint32_t index) {
        const Finding& finding = results.findings[index];
        return std::pair(cause_key(finding), finding.url.value);
    });

    for (auto start = order_.begin(); start != order_.end();) {
        const Finding& first = results.findings[*start];
        const auto end = std::find_if(start, order_.end(), [&](std::uint32_t index) {
            return cause_key(results.findings[index]) != cause_key(first);
        });
        if (issues_.empty() || issues_.back().check != first.check ||
            issues_.back().severity != first.severity) {
            issues_.push_back({.check = first.check, .severity = first.severity});
        }
        issues_.back().causes.emplace_back(start, end);
        start = end;
    }

    for (Issue& issue : issues_) {
        measure(issue, results);
        rank_causes(issue, results);
    }
    std::ranges::stable_sort(issues_, std::greater(), [](const Issue& issue) {
        return std::pair(issue.severity, issue.reach);
    });
}

}  // namespace amble::audit
