#include "jobs/audit/conclusion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "engine/store/workspace_files.hpp"
#include "jobs/audit/history.hpp"
#include "jobs/audit/notices.hpp"
#include "jobs/audit/result_records.hpp"

namespace amble::audit {
namespace {

constexpr std::string_view no_baseline =
    "The workspace has no earlier audit, so --only-new counts nothing as new. Keep the workspace "
    "for the next audit.";
constexpr std::string_view other_release =
    "The last audit was by a release of amble whose checks differ. So this once nothing is called "
    "fixed, and only a plain break, such as a page that now fails, is called new.";

/// Without a page, a check that found nothing has not passed.
void claim_no_check(Results& results) {
    std::vector<bool> is_settled(results.checks.all().size());
    for (const Finding& finding : results.findings) {
        is_settled[finding.check.value] = true;
    }
    for (const NotMeasured& each : results.not_measured) {
        is_settled[each.check.value] = true;
    }
    for (std::size_t index = 0; index < is_settled.size(); ++index) {
        if (!is_settled[index]) {
            results.not_measured.push_back(
                {CheckId{static_cast<std::uint16_t>(index)}, "no page was read"});
        }
    }
}

std::vector<IssueTotal> totals_of(sql::Database& database, const ReportInput& audit) {
    std::vector<IssueTotal> totals;
    for (IssueRow& row : load_issues(database)) {
        const Issue& issue = audit.issues.ranked()[totals.size()];
        const Finding& first = audit.results.findings[issue.causes.front().front()];
        IssueTotal& total = totals.emplace_back(
            IssueTotal{std::move(row), issue.severity, std::string(audit.model.href(first.url))});
        for (const CheckId other : issue.consequences) {
            total.consequences.emplace_back(audit.results.checks[other].id);
        }
    }
    return totals;
}

std::string why_it_fails(const AuditSummary& summary, const AuditSettings& settings) {
    // A first audit is the baseline, so nothing in it is new.
    const SeverityCounts added = summary.difference.value_or(Difference()).added;
    const std::uint64_t count =
        settings.fail_on ? (settings.only_new ? added : summary.cases).at_least(*settings.fail_on)
                         : 0;
    if (count == 0) {
        return {};
    }
    return fmt::format("--fail-on {} is met by {}", name_of(*settings.fail_on),
                       counted(count, settings.only_new ? "new case" : "case"));
}

void add_findings(AuditSummary& summary, sql::Database& database, const ReportInput& audit) {
    summary.issues = totals_of(database, audit);
    summary.issues_in_words = in_words(audit.issues);
    if (const auto& comparison = audit.comparison) {
        summary.difference = {.since = comparison->previous_at,
                              .fixed = comparison->fixed.size(),
                              .not_rechecked = comparison->not_rechecked,
                              .changed_pages = comparison->pages.changed + comparison->pages.added +
                                               comparison->pages.removed};
    }
    for (const IssueTotal& total : summary.issues) {
        summary.cases[total.severity] += total.row.cases;
        if (summary.difference) {
            summary.difference->added[total.severity] += total.row.new_cases;
        }
    }
}

ReportInput report_input(JobEnvironment& engine, const Model& model, const Results& results,
                         const Issues& issues, const AuditSettings& settings,
                         const AuditSummary& summary) {
    const AuditContext& context = model.audit_context();
    ReportInput input{
        .model = model,
        .results = results,
        .issues = issues,
        .extraction_names = settings.checks.extraction_names(),
        .started_at = context.now - summary.run.elapsed,
        .took = summary.run.elapsed,
        .user_agent = engine.settings().sites.of(context.start.host()).identity.user_agent,
        .mobile = settings.browser && settings.browser->mobile,
        .notices = summary.notices,
    };
    for (const Segment& segment : settings.segments) {
        if (std::ranges::count(input.segment_names, segment.name) == 0) {
            input.segment_names.push_back(segment.name);
        }
    }
    if (!settings.segments.empty()) {
        input.segment_of = [&](UrlId id) { return segment_of(settings.segments, model.href(id)); };
    }
    if (context.rendered) {
        input.sources = [&](UrlId id) { return sources_of(engine.workspace(), model.href(id)); };
        input.screenshot = [&](UrlId id) {
            return screenshot_of(engine.workspace(), model.href(id));
        };
    }
    return input;
}

/// Adds this audit to the workspace's history. Nothing if there is no earlier one.
std::optional<Comparison> add_to_history(sql::Database& database, const Model& model,
                                         const Results& results, const AuditRow& audit) {
    const std::vector<AuditRow> audits = load_audits(database);
    const auto previous = std::ranges::find_if(
        audits, [&](const AuditRow& each) { return each.number < audit.number; });
    std::optional<Comparison> comparison;
    if (previous != audits.end()) {
        comparison = compare_findings(database, model, results, *previous);
    }
    record_page_states(database, model, results, audit);
    if (comparison) {
        comparison->pages = compare_pages(AuditedSite::load(database, *previous),
                                          AuditedSite::load(database, audit));
    }
    return comparison;
}

void save_results(JobEnvironment& engine, Audit& audit, const Results& results,
                  const AuditSettings& settings, AuditSummary& summary) {
    Workspace& workspace = engine.workspace();
    sql::Database& database = workspace.database();
    const Model& model = audit.model();
    const AuditContext& context = model.audit_context();
    const Issues issues(results);
    record_url_metrics(database, model, results, issues, settings);
    record_outcomes(database, model, results, settings);
    store_saved_pages(database, model);

    ReportInput input = report_input(engine, model, results, issues, settings, summary);
    if (summary.tally.has_read) {
        input.comparison = add_to_history(database, model, results,
                                          {audit.number(), context.now, audit.home().href(),
                                           is_whole(context), context.rendered});
    }
    if (input.comparison && input.comparison->is_across_releases) {
        input.notices.push_back(
            summary.notices.emplace_back(Notice{Notice::Tone::info, std::string(other_release)}));
    }
    if (settings.only_new && !input.comparison) {
        summary.notices.push_back({Notice::Tone::warning, std::string(no_baseline)});
    }
    save_findings(database, input, audit.number());
    workspace.set_fact("audit_has_ended", true);
    workspace.set_fact("audit_is_whole", is_whole(context));
    workspace.set_fact("audit_grade", name_of(results.verdict.grade));
    workspace.set_fact("audit_verdict", results.verdict.text);
    // The report first: if it cannot be written, the next audit is compared with the last report.
    write_report(summary.report, input);
    add_findings(summary, database, input);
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
    Model& model = audit.model();
    AuditSummary summary{.start = model.audit_context().start.href(),
                         .run = run,
                         .tally = audit.finish(run.ending),
                         .workspace = workspace.folder(),
                         .report = workspace.folder() / workspace_file::report};
    load_saved_pages(workspace, model);
    Results results = run_checks(model, settings.checks);
    if (!summary.tally.has_replaced_last) {
        results.findings.clear();
    }
    if (!summary.tally.has_read) {
        claim_no_check(results);
    }
    summary.verdict = results.verdict;
    summary.measured = static_cast<std::uint64_t>(
        std::ranges::count_if(model.measurements() | std::views::values,
                              [](const Measurement& each) { return each.speed.has_value(); }));
    for (const NotMeasured& each : results.not_measured) {
        summary.not_measured.emplace_back(results.checks[each.check].id, each.reason);
    }
    summary.notices = notices_on(summary.tally, run.ending, model, results, settings);
    if (summary.tally.has_replaced_last) {
        save_results(engine, audit, results, settings, summary);
    } else if (const std::vector<AuditRow> kept = load_audits(workspace.database());
               !kept.empty()) {
        summary.notices.push_back(
            {Notice::Tone::warning,
             fmt::format("No page was read, so the report and the exports are still those of {}.",
                         format_time(kept.front().ended_at, "%Y-%m-%d %H:%M UTC"))});
    }
    engine.commit();
    summary.fail_on_met = why_it_fails(summary, settings);
    return summary;
}

}  // namespace amble::audit
