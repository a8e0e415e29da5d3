#include "jobs/audit/conclusion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "jobs/audit/history.hpp"
#include "jobs/audit/notices.hpp"
#include "jobs/audit/page_records.hpp"

namespace amble::audit {
namespace {

constexpr std::string_view no_baseline =
    "The workspace has no earlier audit, so --only-new counts nothing as new. Keep the workspace "
    "for the next audit.";

std::vector<CheckTotal> totals_of(const ReportInput& audit) {
    struct Running {
        CheckTotal total;
        std::vector<bool> has_url;
    };
    std::map<std::pair<CheckId, Severity>, Running> by_check;
    std::size_t index = 0;
    for (const Finding& finding : audit.results.findings) {
        auto& [total, has_url] = by_check[{finding.check, finding.severity}];
        const bool is_new = audit.comparison && audit.comparison->is_new[index++];
        if (total.findings == 0) {
            total = {finding.check, finding.severity};
            has_url.resize(audit.model.size());
        }
        if (total.findings == 0 || (is_new && total.new_findings == 0)) {
            total.example = audit.model.href(finding.url);
        }
        ++total.findings;
        total.new_findings += is_new ? 1 : 0;
        total.urls += has_url[finding.url.value] ? 0U : 1U;
        has_url[finding.url.value] = true;
    }
    std::vector<CheckTotal> totals;
    totals.reserve(by_check.size());
    for (auto& [key, running] : by_check) {
        totals.push_back(std::move(running.total));
    }
    std::ranges::stable_sort(totals, std::greater(), [](const CheckTotal& total) {
        return std::tuple(total.severity, total.new_findings > 0, total.urls);
    });
    return totals;
}

std::string verdict_on(const AuditSummary& summary, const AuditSettings& settings) {
    // A first audit is the baseline, so nothing in it is new.
    const SeverityCounts added = summary.difference.value_or(Difference()).added;
    const std::uint64_t count =
        settings.fail_on
            ? (settings.only_new ? added : summary.findings).at_least(*settings.fail_on)
            : 0;
    if (count == 0) {
        return {};
    }
    return fmt::format("--fail-on {} is met by {}", name_of(*settings.fail_on),
                       counted(count, settings.only_new ? "new finding" : "finding"));
}

void add_findings(AuditSummary& summary, const ReportInput& audit) {
    summary.checks = totals_of(audit);
    summary.not_measured = audit.results.not_measured;
    if (const auto& comparison = audit.comparison) {
        summary.difference = {.since = comparison->previous_at,
                              .fixed = comparison->fixed.size(),
                              .not_rechecked = comparison->not_rechecked};
    }
    for (const CheckTotal& total : summary.checks) {
        summary.findings[total.severity] += total.findings;
        if (summary.difference) {
            summary.difference->added[total.severity] += total.new_findings;
        }
    }
}

void add_stored_pages(ReportInput& input, Workspace& workspace) {
    const Model& model = input.model;
    if (model.circumstances().rendered) {
        input.sources = [&](UrlId id) { return sources_of(workspace, model.href(id)); };
        input.screenshot = [&](UrlId id) { return screenshot_of(workspace, model.href(id)); };
    }
}

}  // namespace

std::uint64_t SeverityCounts::at_least(Severity severity) const {
    std::uint64_t sum = 0;
    for (std::size_t i = std::to_underlying(severity); i < counts.size(); ++i) {
        sum += counts.at(i);
    }
    return sum;
}

AuditSummary conclude(JobEnvironment& engine, Audit& audit, const AuditSettings& settings,
                      const RunTotals& run) {
    Workspace& workspace = engine.workspace();
    AuditSummary summary{.run = run,
                         .tally = audit.finish(run.ending),
                         .workspace = workspace.folder(),
                         .report = workspace.folder() / "report.html"};
    Model& model = audit.model();
    const Url& start = model.circumstances().start;
    load_memos(workspace.database(), model);
    const Results results = run_checks(model, settings.checks);
    record_standings(workspace.database(), model, results);
    save_memos(workspace.database(), model);

    summary.start = start.href();
    summary.notices = notices_on(summary.tally, run.ending, model.circumstances(), settings);
    ReportInput input{
        .model = model,
        .results = results,
        .extraction_names = settings.checks.extraction_names(),
        .started_at = model.circumstances().now - run.elapsed,
        .took = run.elapsed,
        .user_agent = engine.settings().sites.of(start.host()).identity.user_agent,
        .mobile = settings.browser && settings.browser->mobile,
        .notices = summary.notices,
        .comparison = save_findings(workspace, model, results, settings.checks),
    };
    if (settings.only_new && !input.comparison) {
        summary.notices.push_back({Notice::Tone::warning, std::string(no_baseline)});
    }
    add_stored_pages(input, workspace);
    // The report first: if it cannot be written, the next audit is compared with the last report.
    write_report(summary.report, input);
    engine.commit();

    add_findings(summary, input);
    summary.verdict = verdict_on(summary, settings);
    return summary;
}

}  // namespace amble::audit
