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
    std::vector<std::string> login_warnings;
    /// It has read a page, or learnt how a listed URL answers.
    bool has_read = false;
    /// False if it read nothing, and so left the last audit's results in place.
    bool has_replaced_last = false;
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

struct IssueTotal {
    IssueRow row;
    Severity severity = Severity::notice;
    /// The URL of its most harmful case.
    std::string example;
    /// The ids of the checks whose cases follow from its own.
    std::vector<std::string> consequences;
};

/// How the findings differ from those of the last audit.
struct Difference {
    Time since;
    SeverityCounts added;
    std::uint64_t fixed = 0;
    std::uint64_t not_rechecked = 0;
    std::uint64_t changed_pages = 0;
};

/// How an audit ended.
struct AuditSummary {
    std::string start;
    RunTotals run;
    Tally tally;
    /// Pages that have lab figures.
    std::uint64_t measured = 0;
    SiteVerdict verdict;
    SeverityCounts cases;
    /// As `Issues` ranks them.
    std::vector<IssueTotal> issues;
    std::string issues_in_words;
    /// Each a check's id, and the reason.
    std::vector<std::pair<std::string, std::string>> not_measured;
    std::optional<Difference> difference;
    std::vector<Notice> notices;
    /// Why `--fail-on` is met, or empty.
    std::string fail_on_met;
    Path workspace;
    Path report;
};

/// For a terminal, with what to do next.
std::string to_text(const AuditSummary& summary, bool has_colour);
std::string to_json(const AuditSummary& summary);

}  // namespace amble::audit
