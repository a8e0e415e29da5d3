// The summary, and the tables "findings", "fixed" and "page changes".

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
    for (CheckId id; id.value < results.checks.all().size(); ++id.value) {
        const Check& each = results.checks[id];
        checks.push_back({{"id", each.id},
                          {"family", each.family},
                          {"title", each.title},
                          {"why", each.why},
                          {"fix", each.fix}});
        set_if_any(checks.back(), "source", each.source);
        set_if_any(checks.back(), "hidden", !is_shown(id, results));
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

/// A finding at one of its URLs.
struct Hit {
    std::uint32_t finding = 0;
    UrlId url;
    /// Not the URL that the finding stands on.
    bool is_further = false;
};

std::vector<Hit> hits_of(const Results& results, Cause cause) {
    std::vector<Hit> hits;
    for (const std::uint32_t index : cause) {
        const Finding& finding = results.findings[index];
        hits.push_back({index, finding.url});
        for (const UrlId url : results.urls_of(finding)) {
            if (url != finding.url) {
                hits.push_back({index, url, true});
            }
        }
    }
    return hits;
}

Json hits_json(const ReportInput& input, std::span<const Hit> hits) {
    Json steps = Json::array();
    Json details = Json::array();
    Json fresh = Json::array();
    std::int64_t last_url = 0;
    std::optional<TextId> last_detail;
    for (const Hit& hit : hits) {
        const TextId detail = input.results.findings[hit.finding].detail;
        if (is_new(input, hit.finding)) {
            fresh.push_back(steps.size());
        }
        steps.push_back(hit.url.value - std::exchange(last_url, hit.url.value));
        const bool is_repeat = std::exchange(last_detail, detail) == detail;
        details.push_back(hit.is_further || is_repeat ? Json(static_cast<int>(hit.is_further))
                                                      : Json(input.results.texts[detail]));
    }
    Json row = {{"steps", std::move(steps)}, {"details", std::move(details)}};
    if (!fresh.empty()) {
        row["fresh"] = std::move(fresh);
    }
    return row;
}

Json issue_json(const Issue& issue) {
    Json row = {{"check", issue.check.value},
                {"severity", name_of(issue.severity)},
                {"consequences", Json::array()}};
    set_if_any(row, "priority", issue.priority.value_or(0));
    for (const CheckId other : issue.consequences) {
        row["consequences"].push_back(other.value);
    }
    return row;
}

}  // namespace

std::string summary_json(const ReportInput& input) {
    const AuditContext& audit_context = input.model.audit_context();
    const SiteVerdict& verdict = input.results.verdict;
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
        {"verdict",
         {{"grade", name_of(verdict.grade)}, {"text", verdict.text}, {"score", verdict.score}}},
        {"lab", audit_context.lab_conditions},
        {"segments", input.segment_names},
        {"notices", notices_json(input.notices)},
        {"extractions", input.extraction_names},
        {"sitemaps", sitemaps_json(input.model)},
        {"checks", checks_json(input.results)},
    };
    if (input.comparison) {
        summary["previous"] = {{"at", format_time(input.comparison->previous_at)},
                               {"not_rechecked", input.comparison->not_rechecked},
                               {"pages", input.comparison->pages.summary()},
                               {"caveats", input.comparison->pages.caveats}};
    }
    return json_text(summary);
}

void write_findings(TableWriter& tables, const ReportInput& input) {
    tables.begin("findings");
    for (const Issue& issue : input.issues.ranked()) {
        tables.add(json_text(issue_json(issue)));
        for (const Cause cause : issue.causes) {
            const std::vector<Hit> hits = hits_of(input.results, cause);
            for (std::size_t at = 0; at < hits.size(); at += most_hits_a_row) {
                const std::size_t count = std::min(most_hits_a_row, hits.size() - at);
                Json row = hits_json(input, std::span(hits).subspan(at, count));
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

void write_page_changes(TableWriter& tables, const PageDifferences& pages) {
    tables.begin("page changes");
    for (const FieldChange& change : pages.changes) {
        tables.add(json_text(Json{{"path", change.path},
                                  {"field", change.field},
                                  {"before", in_words(change.before)},
                                  {"after", in_words(change.after)}}));
    }
}

}  // namespace amble::audit
