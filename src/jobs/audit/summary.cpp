#include "jobs/audit/summary.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/json_text.hpp"
#include "base/text.hpp"

namespace amble::audit {
namespace {

constexpr std::size_t most_checks_shown = 10;
constexpr std::size_t longest_example = 90;

/// As in the report, a check's findings are one issue, however many pages have them.
std::string issues_in_words(const AuditSummary& summary) {
    SeverityCounts issues;
    for (const CheckTotal& total : summary.checks) {
        ++issues[total.severity];
    }
    return fmt::format("{}, {} and {}, with {} in all", counted(issues[Severity::error], "error"),
                       counted(issues[Severity::warning], "warning"),
                       counted(issues[Severity::notice], "notice"),
                       counted(summary.findings.at_least(Severity::notice), "finding"));
}

std::string label_of(Severity severity, bool has_colour) {
    constexpr auto colours = std::to_array<std::string_view>({"36", "33", "31"});
    const std::string label = fmt::format("{:<9}", name_of(severity));
    return has_colour
               ? fmt::format("\x1b[{}m{}\x1b[0m", colours.at(std::to_underlying(severity)), label)
               : label;
}

std::string lines_for(const CheckTotal& total, bool has_colour) {
    const Check& which = check(total.check);
    const std::string others =
        total.urls > 1 ? fmt::format(" and {} more", format_count(total.urls - 1)) : "";
    const std::string news =
        total.new_findings > 0 ? fmt::format(", {} new", format_count(total.new_findings)) : "";
    return fmt::format("  {}{} ({}{})\n  {:<9}{}{}\n", label_of(total.severity, has_colour),
                       which.title, which.id, news, "",
                       printable(shortened(total.example, longest_example)), others);
}

std::string gravest_checks(const AuditSummary& summary, bool has_colour) {
    std::string text;
    for (const CheckTotal& total : summary.checks | std::views::take(most_checks_shown)) {
        text += lines_for(total, has_colour);
    }
    if (summary.checks.size() > most_checks_shown) {
        text += fmt::format("  The report has {}.\n",
                            counted(summary.checks.size() - most_checks_shown, "more issue"));
    }
    return text.empty() ? text : text + "\n";
}

std::string what_was_read(const AuditSummary& summary) {
    const Tally& tally = summary.tally;
    std::vector<std::string> parts{counted(tally.pages, "page")};
    if (tally.rendered > 0) {
        parts.back() += fmt::format(" ({} rendered)", format_count(tally.rendered));
    }
    parts.push_back(counted(tally.files, "file"));
    if (tally.outside_links > 0) {
        parts.push_back(counted(tally.outside_links, "outside URL"));
    }
    return fmt::format("{}; {} in {}", fmt::join(parts, ", "), format_bytes(summary.run.received),
                       counted(summary.run.requests, "request"));
}

std::string what_changed(const Difference& difference) {
    std::string text = fmt::format(
        "{} new and {} fixed since {}", format_count(difference.added.at_least(Severity::notice)),
        format_count(difference.fixed), format_time(difference.since, "%Y-%m-%d %H:%M UTC"));
    if (difference.not_rechecked > 0) {
        text += fmt::format("; {} not looked for again", format_count(difference.not_rechecked));
    }
    return text;
}

std::string section(std::string_view heading, std::string_view line) {
    return fmt::format("  {:<9}{}\n", heading, printable(line));
}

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

std::string to_text(const AuditSummary& summary, bool has_colour) {
    std::string text = fmt::format("The audit of {} took {}: {}.\n\n", printable(summary.start),
                                   format_duration(summary.run.elapsed), issues_in_words(summary));
    text += gravest_checks(summary, has_colour);
    text += section("Read", what_was_read(summary));
    if (summary.difference) {
        text += section("Changes", what_changed(*summary.difference));
    }
    // The command ends by saying why it failed.
    const std::size_t said_later = summary.tally.failure.empty() ? 0 : 1;
    for (const Notice& notice : summary.notices | std::views::drop(said_later)) {
        text += section("Note", notice.text);
    }
    text += section("Report", summary.report.string());
    text += section("Next", fmt::format("amble export findings --format csv --dir {}",
                                        for_shell(summary.workspace.string())));
    return text;
}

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
