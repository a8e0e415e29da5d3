#include "results/export/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/hash.hpp"
#include "base/markup/escape.hpp"
#include "base/text.hpp"
#include "engine/store/audit_rows.hpp"

namespace amble {
namespace {

/// CI servers refuse large reports, and nobody reads further there.
constexpr std::uint64_t most_listed = 200;

struct Listed {
    std::uint64_t count = 0;
    std::string lines;

    void add(std::string_view url, std::string_view detail) {
        if (++count <= most_listed) {
            lines += fmt::format("{}: {}\n", printable(url), printable(detail));
        }
    }

    std::string markup() const {
        return escape_markup(count <= most_listed
                                 ? lines
                                 : fmt::format("{}and {} more; see `amble export findings`\n",
                                               lines, format_count(count - most_listed)));
    }
};

struct Case : CheckRow {
    /// Of its gravest failure.
    std::string severity;
    Listed failures;
    Listed notices;

    bool has_failed() const { return failures.count > 0; }
    bool is_skipped() const { return !not_measured.empty(); }
};

std::vector<Case> load_cases(sql::Database& database) {
    std::vector<Case> cases;
    StringMap<std::size_t> numbers;
    for (const CheckRow& check : load_checks(database)) {
        numbers.emplace(check.name, cases.size());
        cases.push_back({check});
    }
    each_finding(database, false, [&](const FindingRow& finding) {
        Case& one = cases.at(numbers.at(std::string(finding.check)));
        const bool is_notice = finding.severity == "notice";
        if (!is_notice && !one.has_failed()) {
            one.severity = finding.severity;
        }
        (is_notice ? one.notices : one.failures).add(finding.url, finding.detail);
    });
    return cases;
}

std::string totals_of(std::span<const Case> cases) {
    return fmt::format(R"(tests="{}" failures="{}" errors="0" skipped="{}")", cases.size(),
                       std::ranges::count_if(cases, &Case::has_failed),
                       std::ranges::count_if(cases, &Case::is_skipped));
}

std::string markup_of(const Case& one) {
    std::string inside;
    if (one.has_failed()) {
        const std::string message =
            fmt::format("{} ({}). {}", one.title, counted(one.failures.count, "case"), one.fix);
        inside =
            fmt::format(R"(<failure type="{}" message="{}">{}</failure>)",
                        escape_markup(one.severity), escape_markup(message), one.failures.markup());
    } else if (one.is_skipped()) {
        inside = fmt::format(R"(<skipped message="{}"/>)", escape_markup(one.not_measured));
    }
    if (one.notices.count > 0) {
        inside += fmt::format("<system-out>{}</system-out>", one.notices.markup());
    }
    return fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n",
                       escape_markup(one.family), escape_markup(one.name), inside);
}

}  // namespace

void export_junit(Workspace& workspace, const CheckFilter& filter, const TextSink& sink) {
    std::vector<Case> cases = load_cases(workspace.database());
    std::erase_if(cases, [&](const Case& one) { return !filter.passes(one.name); });
    sink(fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"amble audit\" {}>\n",
        totals_of(cases)));
    for (auto first = cases.begin(); first != cases.end();) {
        const auto end = std::ranges::find_if(
            first, cases.end(), [&](const Case& one) { return one.family != first->family; });
        sink(fmt::format("  <testsuite name=\"{}\" {}>\n", escape_markup(first->family),
                         totals_of({first, end})));
        for (; first != end; ++first) {
            sink(markup_of(*first));
        }
        sink("  </testsuite>\n");
    }
    sink("</testsuites>\n");
}

}  // namespace amble
