#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "jobs/audit/checks/results.hpp"
#include "jobs/audit/compare/differences.hpp"
#include "jobs/audit/report/issues.hpp"

// report.html: one audit as one file that works offline.
namespace amble::audit {

/// A caveat for the report's reader, such as that a cap was reached.
struct Notice {
    enum class Tone { info, warning };

    Tone tone = Tone::warning;
    /// Whole sentences of plain text.
    std::string text;
};

/// A finding of the last audit that this one looked for again and did not find.
struct FixedFinding {
    /// A `Check::id`, which may be unknown to this version.
    std::string check;
    Severity severity = Severity::notice;
    std::string url;
    std::string detail;
};

struct Comparison {
    Time previous_at;
    /// By index into `Results::findings`.
    std::vector<bool> is_new;
    std::vector<FixedFinding> fixed;
    /// How many findings of the last audit could not be looked for again. They are not fixed.
    std::size_t not_rechecked = 0;
    /// The last audit was by a release whose checks differ, so most findings cannot be compared.
    bool is_across_releases = false;
    PageDifferences pages;
};

/// A page's HTML as served and as rendered, both in UTF-8.
struct PageSources {
    std::string raw;
    std::string rendered;
};

struct ReportInput {
    const Model& model;
    const Results& results;
    const Issues& issues;
    /// `Settings::extraction_names`.
    std::vector<std::string> extraction_names;

    /// The names of `--segment`, and the one that a URL is in, or empty. Unset if there are none.
    std::vector<std::string> segment_names;
    std::function<std::string_view(UrlId)> segment_of;
    Time started_at;
    Duration took{};
    std::string user_agent;
    /// Whether pages were rendered is in the model's `AuditContext`.
    bool mobile = false;
    std::vector<Notice> notices;
    /// Nothing for a first audit.
    std::optional<Comparison> comparison;

    /// Either function may be unset, or return nothing for a page. The report asks for one page at
    /// a time, the most important first, and stops when its size budget is used up.
    std::function<std::optional<PageSources>(UrlId)> sources;
    /// The bytes of a PNG, JPEG or WebP file. One over 300 KB is left out.
    std::function<std::optional<std::string>(UrlId)> screenshot;
};

/// False for "a11y-RULE" and "custom-NAME" once the checks that they stand for have run.
bool is_shown(CheckId id, const Results& results);

/// Such as "9 issues (2 errors, 3 warnings and 4 notices) with 25 cases".
std::string in_words(const Issues& issues);

/// Replaces the file at `path` in one step. Throws `Failure` if it cannot be written.
void write_report(const Path& path, const ReportInput& input);

}  // namespace amble::audit
