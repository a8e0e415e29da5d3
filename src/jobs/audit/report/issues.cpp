#include "jobs/audit/report/issues.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <set>
#include <tuple>

namespace amble::audit {
namespace {

/// Findings without a cause are grouped by their evidence.
auto cause_key(const Finding& finding) {
    const bool has_cause = finding.cause != TextId{};
    return std::tuple(finding.check.value, finding.severity, has_cause,
                      (has_cause ? finding.cause : finding.detail).value);
}

/// Nothing if every case follows from another finding.
std::optional<double> own_harm(Cause cause, const Results& results) {
    std::optional<double> harm;
    for (const std::uint32_t index : cause) {
        if (const Finding& finding = results.findings[index]; !finding.follows_from) {
            harm = harm.value_or(0) + static_cast<double>(finding.harm);
        }
    }
    return harm;
}

void rank_causes(Issue& issue, const Results& results) {
    using Rank = std::tuple<std::optional<double>, std::size_t, int>;
    std::vector<std::pair<Rank, Cause>> ranked;
    ranked.reserve(issue.causes.size());
    for (const Cause cause : issue.causes) {
        const UrlId url = results.findings[cause.front()].url;
        ranked.emplace_back(
            Rank(own_harm(cause, results), cause.size(), results.metrics(url).link_score), cause);
    }
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<Rank, Cause>::first);
    std::ranges::copy(ranked | std::views::values, issue.causes.begin());
}

void add_consequences(std::vector<Issue>& issues, const Results& results) {
    std::map<std::pair<CheckId, Severity>, std::set<CheckId>> by_root;
    for (const Finding& finding : results.findings) {
        const Finding* root =
            finding.follows_from ? &results.findings[*finding.follows_from] : nullptr;
        if (root && root->check != finding.check) {
            by_root[{root->check, root->severity}].insert(finding.check);
        }
    }
    for (Issue& issue : issues) {
        const std::set<CheckId>& checks = by_root[{issue.check, issue.severity}];
        issue.consequences.assign(checks.begin(), checks.end());
    }
}

}  // namespace

Issues::Issues(const Results& results)
    : counts_(results.url_metrics.size()), order_(results.findings.size()) {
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
        return std::tuple(issue.severity, issue.priority.has_value(), issue.harm, issue.urls);
    });
    std::size_t priority = 0;
    for (Issue& issue : issues_) {
        if (issue.priority) {
            issue.priority = ++priority;
        }
    }
    add_consequences(issues_, results);
}

void Issues::measure(Issue& issue, const Results& results) {
    std::vector<bool> seen(counts_.size());
    for (const Cause cause : issue.causes) {
        if (const std::optional<double> harm = own_harm(cause, results)) {
            issue.harm += *harm;
            issue.priority = 0;
        }
        issue.cases += cause.size();
        for (const std::uint32_t index : cause) {
            for (const UrlId url : results.urls_of(results.findings[index])) {
                if (!seen[url.value]) {
                    seen[url.value] = true;
                    ++issue.urls;
                    ++counts_[url.value].at(std::to_underlying(issue.severity));
                }
            }
        }
    }
}

}  // namespace amble::audit
