#include <nlohmann/json.hpp>

#include "base/json_text.hpp"
#include "jobs/audit/summary.hpp"

namespace amble::audit {
namespace {

using Json = nlohmann::ordered_json;

std::string_view ending_of(const AuditSummary& summary) {
    const Tally& tally = summary.tally;
    if (summary.run.ending != Ending::finished) {
        return summary.run.ending == Ending::interrupted ? "interrupted" : "max_time";
    }
    if (!tally.failure.empty()) {
        return "failed";
    }
    if (tally.unread.pages > 0 || tally.unread.deep_pages > 0) {
        return tally.unread.pages > 0 ? "max_pages" : "max_depth";
    }
    return tally.unread.files > 0 ? "max_assets" : "done";
}

Json json_of(const SeverityCounts& counts) {
    return {{"error", counts[Severity::error]},
            {"warning", counts[Severity::warning]},
            {"notice", counts[Severity::notice]}};
}

Json json_of(const std::optional<Difference>& difference) {
    if (!difference) {
        return nullptr;
    }
    return {{"previous_at", format_time(difference->since)},
            {"new", json_of(difference->added)},
            {"fixed", difference->fixed},
            {"not_rechecked", difference->not_rechecked}};
}

Json checks_of(const AuditSummary& summary) {
    Json checks = Json::array();
    for (const CheckTotal& total : summary.checks) {
        checks.push_back({{"check", check(total.check).id},
                          {"severity", name_of(total.severity)},
                          {"findings", total.findings},
                          {"urls", total.urls},
                          {"new", total.new_findings}});
    }
    return checks;
}

}  // namespace

std::string to_json(const AuditSummary& summary) {
    const Tally& tally = summary.tally;
    Json not_measured = Json::object();
    for (const NotMeasured& skipped : summary.not_measured) {
        not_measured[check(skipped.check).id] = skipped.reason;
    }
    Json notices = Json::array();
    for (const Notice& notice : summary.notices) {
        notices.push_back(notice.text);
    }
    const Json json{
        {"schema", 1},
        {"job", "audit"},
        {"ending", ending_of(summary)},
        {"error", tally.failure.empty() ? Json() : Json(tally.failure)},
        {"start", summary.start},
        {"workspace", summary.workspace.string()},
        {"report", summary.report.string()},
        {"seconds", to_seconds(summary.run.elapsed)},
        {"requests", summary.run.requests},
        {"bytes", summary.run.received.count},
        {"pages", tally.pages},
        {"rendered", tally.rendered},
        {"files", tally.files},
        {"outside_links", tally.outside_links},
        {"unread_pages", tally.unread.pages + tally.unread.deep_pages},
        {"unread_files", tally.unread.files},
        {"findings", json_of(summary.findings)},
        {"fail_on_met", !summary.verdict.empty()},
        {"since_last_audit", json_of(summary.difference)},
        {"checks", checks_of(summary)},
        {"not_measured", not_measured},
        {"notices", notices},
    };
    return ascii_json_text(json);
}

}  // namespace amble::audit
