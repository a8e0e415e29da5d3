// The summary, and the tables "findings" and "fixed".

#include <algorithm>
#include <map>

#include "base/version.hpp"
#include "jobs/audit/report/contents.hpp"

namespace amble::audit {
namespace {

/// A cause with more URLs continues in further rows, so that no row is large.
constexpr std::size_t most_hits_a_row = 2'000;
constexpr std::size_t most_fixed_urls = 200;

Json checks_json(const Results& results) {
    Json checks = Json::array();
    for (const Check& each : all_checks()) {
        checks.push_back({{"id", each.id},
                          {"family", each.family},
                          {"title", each.title},
                          {"why", each.why},
                          {"fix", each.fix}});
    }
    for (const NotMeasured& each : results.not_measured) {
        checks[each.check.value]["not_measured"] = each.reason;
    }
    return checks;
}

Json notices_json(const std::vector<Notice>& notices) {
    Json list = Json::array();
    for (const Notice& notice : notices) {
        list.push_back({{"warning", notice.tone == Notice::Tone::warning}, {"text", notice.text}});
    }
    return list;
}

/// Leaves out guessed paths that turned out to hold no sitemap.
Json sitemaps_json(const Model& model) {
    Json list = Json::array();
    for (const SitemapFile& file : model.sitemaps()) {
        if (file.named || file.entries > 0) {
            list.push_back(
                {{"url", file.url.href()}, {"entries", file.entries}, {"fault", file.fault}});
        }
    }
    return list;
}

bool is_new(const ReportInput& input, std::uint32_t index) {
    return input.comparison && index < input.comparison->is_new.size() &&
           input.comparison->is_new[index];
}

Json hits_json(const ReportInput& input, Cause hits) {
    Json steps = Json::array();
    Json details = Json::array();
    Json fresh = Json::array();
    const Finding* before = nullptr;
    for (const std::uint32_t index : hits) {
        const Finding& finding = input.results.findings[index];
        if (is_new(input, index)) {
            fresh.push_back(steps.size());
        }
        steps.push_back(finding.url.value - (before ? before->url.value : 0));
        const bool is_repeat = before && before->detail == finding.detail;
        details.push_back(is_repeat ? Json(0) : Json(input.results.texts[finding.detail]));
        before = &finding;
    }
    Json row = {{"steps", std::move(steps)}, {"details", std::move(details)}};
    if (!fresh.empty()) {
        row["fresh"] = std::move(fresh);
    }
    return row;
}

}  // namespace

std::string summary_json(const ReportInput& input) {
    const AuditContext& audit_context = input.model.audit_context();
    Json summary = {
        {"site", audit_context.start.authority()},
        {"start", input.model.find(audit_context.start).value_or(UrlId{}).value},
        {"started_at", format_time(input.started_at)},
        {"took", format_duration(input.took)},
        {"version", version()},
        {"user_agent", input.user_agent},
        {"partial", audit_context.capped || audit_context.stopped},
        {"rendered", audit_context.rendered},
        {"mobile", input.mobile},
        {"external", audit_context.external},
        {"notices", notices_json(input.notices)},
        {"extractions", input.extraction_names},
        {"sitemaps", sitemaps_json(input.model)},
        {"checks", checks_json(input.results)},
    };
    if (input.comparison) {
        summary["previous"] = {{"at", format_time(input.comparison->previous_at)},
                               {"not_rechecked", input.comparison->not_rechecked}};
    }
    return json_text(summary);
}

void write_findings(TableWriter& tables, const ReportInput& input, const Issues& issues) {
    tables.begin("findings");
    for (const Issue& issue : issues.ranked()) {
        tables.add(
            json_text(Json{{"check", issue.check.value}, {"severity", name_of(issue.severity)}}));
        for (const Cause cause : issue.causes) {
            for (std::size_t at = 0; at < cause.size(); at += most_hits_a_row) {
                const std::size_t count = std::min(most_hits_a_row, cause.size() - at);
                Json row = hits_json(input, cause.subspan(at, count));
                set_if_any(row, "continues", at > 0);
                tables.add(json_text(row));
            }
        }
    }
}

void write_fixed(TableWriter& tables, const Comparison& comparison) {
    using Key = std::tuple<std::string_view, Severity, std::string_view>;
    std::map<Key, std::vector<std::string_view>> groups;
    for (const FixedFinding& fixed : comparison.fixed) {
        groups[{fixed.check, fixed.severity, fixed.detail}].push_back(fixed.url);
    }
    tables.begin("fixed");
    for (auto& [key, urls] : groups) {
        const auto& [check_id, severity, detail] = key;
        const std::size_t count = urls.size();
        urls.resize(std::min(count, most_fixed_urls));
        tables.add(json_text(Json{{"check", check_id},
                                  {"severity", name_of(severity)},
                                  {"detail", detail},
                                  {"count", count},
                                  {"urls", urls}}));
    }
}

}  // namespace amble::audit
