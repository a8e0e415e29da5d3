#include "jobs/audit/conclusion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "jobs/audit/history.hpp"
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

using Texts = std::vector<std::string>;

void add_early_end(Texts& texts, const Tally& tally, Ending ending) {
    if (ending != Ending::finished) {
        texts.push_back(
            fmt::format("The audit {}, so it covers only the {} read until then.",
                        ending == Ending::interrupted ? "was interrupted" : "reached --max-time",
                        counted(tally.pages, "page")));
    } else if (!tally.failure.empty()) {
        texts.push_back(fmt::format("The audit could not be completed: {}.", tally.failure));
    }
}

void add_caps_reached(Texts& texts, const Tally& tally, const AuditSettings& settings) {
    const Backlog::Unread& unread = tally.unread;
    if (unread.pages > 0 && tally.pages == settings.max_pages) {
        texts.push_back(fmt::format(
            "The audit stopped at its cap of {}, and left at least {} unread. Raise --max-pages, "
            "or pass --max-pages none.",
            counted(tally.pages, "page"), format_count(unread.pages)));
    }
    if (unread.deep_pages > 0) {
        texts.push_back(fmt::format("--max-depth left at least {} unread.",
                                    counted(unread.deep_pages, "page")));
    }
    if (unread.files > 0 && settings.max_assets && tally.files >= settings.max_assets) {
        texts.push_back(fmt::format(
            "The audit stopped at its cap of {}, and left {} unchecked. Raise --max-assets, or "
            "pass --max-pages none.",
            counted(*settings.max_assets, "file"), format_count(unread.files)));
    }
}

void add_other_gaps(Texts& texts, const Tally& tally, const AuditContext& audit) {
    for (const std::string& site : tally.left_sites) {
        texts.push_back(fmt::format("Not all of a host's URLs were checked: {}.", site));
    }
    if (!tally.exclusion.empty()) {
        texts.push_back(fmt::format("Not every page was read: {}.", tally.exclusion));
    }
    if (tally.unrendered > 0 && tally.failure.empty()) {
        texts.push_back(
            fmt::format("{} could not be rendered, and so only the HTML as served was "
                        "judged{} {}.",
                        counted(tally.unrendered, "page"),
                        tally.unrendered == 1 ? ":" : "; the first is", tally.first_unrendered));
    }
    if (audit.sitemaps_unread && !audit.stopped) {
        texts.emplace_back("Not every sitemap was read, so pages that only they list are missing.");
    }
}

/// What a reader must know to weigh the findings, for the report and the summary alike.
std::vector<Notice> notices_on(const Tally& tally, Ending ending, const AuditContext& audit,
                               const AuditSettings& settings) {
    Texts warnings;
    add_early_end(warnings, tally, ending);
    add_caps_reached(warnings, tally, settings);
    add_other_gaps(warnings, tally, audit);
    std::vector<Notice> notices;
    for (std::string& text : warnings) {
        notices.push_back({Notice::Tone::warning, std::move(text)});
    }
    const auto inform = [&](std::string text) {
        notices.push_back({Notice::Tone::info, std::move(text)});
    };
    if (!settings.listed.empty()) {
        inform("Only the pages of --urls were read; their links were not followed.");
    }
    if (settings.robots_file) {
        inform("The rules of --robots-file stood in for the site's robots.txt.");
    }
    if (tally.not_modified > 0) {
        inform(fmt::format(
            "{} had not changed (304), so the stored copy was judged. After a change to the "
            "server's headers or compression, pass --refresh.",
            counted(tally.not_modified, "page")));
    }
    return notices;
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
    const Url& start = model.audit_context().start;
    load_saved_pages(workspace, model);
    const Results results = run_checks(model, settings.checks);
    record_url_metrics(workspace.database(), model, results);
    store_saved_pages(workspace.database(), model);

    summary.start = start.href();
    summary.notices = notices_on(summary.tally, run.ending, model.audit_context(), settings);
    ReportInput input{
        .model = model,
        .results = results,
        .extraction_names = settings.checks.extraction_names(),
        .started_at = model.audit_context().now - run.elapsed,
        .took = run.elapsed,
        .user_agent = engine.settings().sites.of(start.host()).identity.user_agent,
        .mobile = settings.browser && settings.browser->mobile,
        .notices = summary.notices,
        .comparison = save_findings(workspace, model, results, settings.checks),
    };
    if (settings.only_new && !input.comparison) {
        summary.notices.push_back({Notice::Tone::warning, std::string(no_baseline)});
    }
    if (model.audit_context().rendered) {
        input.sources = [&](UrlId id) { return sources_of(workspace, model.href(id)); };
        input.screenshot = [&](UrlId id) { return screenshot_of(workspace, model.href(id)); };
    }
    // The report first: if it cannot be written, the next audit is compared with the last report.
    write_report(summary.report, input);
    engine.commit();

    add_findings(summary, input);
    summary.verdict = verdict_on(summary, settings);
    return summary;
}

}  // namespace amble::audit
