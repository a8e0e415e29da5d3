#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/loop/run_totals.hpp"
#include "jobs/audit/backlog.hpp"
#include "jobs/audit/report/report.hpp"

namespace amble::audit {

/// What an audit did, as opposed to what it found.
struct Tally {
    std::uint64_t pages = 0;
    std::uint64_t failed_pages = 0;
    std::uint64_t files = 0;
    std::uint64_t outside_links = 0;
    /// Pages that answered 304.
    std::uint64_t not_modified = 0;
    std::uint64_t rendered = 0;
    /// Pages that were judged as served although there was a browser, and the first of them.
    std::uint64_t unrendered = 0;
    std::string first_unrendered;
    Backlog::Unread unread;
    /// Each names a host other than the home page's, and why it was left.
    std::vector<std::string> left_sites;
    /// The exclusion that kept pages from being read, or empty.
    std::string exclusion;
    /// Why the audit could not be done, or empty.
    std::string failure;
};

struct SeverityCounts {
    std::array<std::uint64_t, 3> counts{};

    std::uint64_t& operator[](Severity severity) { return counts.at(std::to_underlying(severity)); }
    std::uint64_t operator[](Severity severity) const {
        return counts.at(std::to_underlying(severity));
    }
    /// Of this severity and those above it.
    std::uint64_t at_least(Severity severity) const;
};

/// One check's findings of one severity.
struct CheckTotal {
    CheckId check;
    Severity severity = Severity::notice;
    std::uint64_t findings = 0;
    std::uint64_t urls = 0;
    std::uint64_t new_findings = 0;
    /// The first URL, or the first with a new finding.
    std::string example;
};

/// How the findings differ from those of the last audit.
struct Difference {
    Time since;
    SeverityCounts added;
    std::uint64_t fixed = 0;
    std::uint64_t not_rechecked = 0;
};

/// How an audit ended.
struct AuditSummary {
    std::string start;
    RunTotals run;
    Tally tally;
    SeverityCounts findings;
    /// Gravest first, and then by how many URLs they touch.
    std::vector<CheckTotal> checks;
    std::vector<NotMeasured> not_measured;
    std::optional<Difference> difference;
    std::vector<Notice> notices;
    /// Why `--fail-on` is met, or empty.
    std::string verdict;
    Path workspace;
    Path report;
};

/// For a terminal, with what to do next.
std::string to_text(const AuditSummary& summary, bool has_colour);
std::string to_json(const AuditSummary& summary);

}  // namespace amble::audit
