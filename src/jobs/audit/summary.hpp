#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "engine/loop/run_totals.hpp"
#include "jobs/audit/report/report.hpp"
#include "jobs/audit/tally.hpp"

namespace amble::audit {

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
