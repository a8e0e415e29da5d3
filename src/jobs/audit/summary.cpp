#include "jobs/audit/summary.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/json_text.hpp"
#include "base/text.hpp"

namespace amble::audit {
namespace {

constexpr std::size_t most_issues_shown = 10;
constexpr std::size_t longest_example = 90;

std::string label_of(Severity severity, bool has_colour) {
    constexpr auto colours = std::to_array<std::string_view>({"36", "33", "31"});
    const std::string label = fmt::format("{:<9}", name_of(severity));
    return has_colour
               ? fmt::format("\x1b[{}m{}\x1b[0m", colours.at(std::to_underlying(severity)), label)
               : label;
}

std::string lines_for(const IssueTotal& total, bool has_colour) {
    const IssueRow& issue = total.row;
    const std::string others =
        issue.urls > 1 ? fmt::format(" and {} more", format_count(issue.urls - 1)) : "";
    const std::string news =
        issue.new_cases > 0 ? fmt::format(", {} new", format_count(issue.new_cases)) : "";
    std::string lines =
        fmt::format("  {}{} ({}, {}{})\n  {:<9}{}{}\n", label_of(total.severity, has_colour),
                    printable(issue.title), printable(issue.check), counted(issue.cases, "case"),
                    news, "", printable(shortened(total.example, longest_example)), others);
    if (!total.consequences.empty()) {
        lines += fmt::format("  {:<9}also shows as {}\n", "", fmt::join(total.consequences, ", "));
    }
    return lines;
}

std::string what_to_fix_first(const AuditSummary& summary, bool has_colour) {
    std::string text;
    std::size_t shown = 0;
    for (const IssueTotal& total : summary.issues) {
        if (total.row.priority && shown < most_issues_shown) {
            text += lines_for(total, has_colour);
            ++shown;
        }
    }
    if (summary.issues.size() > shown) {
        text += fmt::format("  The report has {}.\n",
                            counted(summary.issues.size() - shown, "more issue"));
    }
    return text.empty() ? text : text + "\n";
}

std::string headline_of(const AuditSummary& summary) {
    const std::string opening = fmt::format("The audit of {} took {}", printable(summary.start),
                                            format_duration(summary.run.elapsed));
    return summary.tally.has_read ? fmt::format("{}\n{}: {}.\n\n", printable(summary.verdict.text),
                                                opening, summary.issues_in_words)
                                  : fmt::format("{}, and read no page.\n\n", opening);
}

std::string what_was_read(const AuditSummary& summary) {
    const Tally& tally = summary.tally;
    std::vector<std::string> parts{counted(tally.pages, "page")};
    if (tally.rendered > 0) {
        parts.back() += fmt::format(" ({} rendered, {} measured)", format_count(tally.rendered),
                                    format_count(summary.measured));
    }
    parts.push_back(counted(tally.files, "file"));
    if (tally.outside_links > 0) {
        parts.push_back(counted(tally.outside_links, "outside URL"));
    }
    return fmt::format("{}; {} in {}", fmt::join(parts, ", "), format_bytes(summary.run.received),
                       counted(summary.run.requests, "request"));
}

std::string what_changed(const Difference& difference) {
    std::string text = fmt::format("{} and {} fixed since {}",
                                   counted(difference.added.at_least(Severity::notice), "new case"),
                                   format_count(difference.fixed),
                                   format_time(difference.since, "%Y-%m-%d %H:%M UTC"));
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
            {"not_rechecked", difference->not_rechecked},
            {"changed_pages", difference->changed_pages}};
}

Json checks_of(const AuditSummary& summary) {
    Json checks = Json::array();
    for (const IssueTotal& total : summary.issues) {
        const IssueRow& issue = total.row;
        checks.push_back({{"check", issue.check},
                          {"severity", issue.severity},
                          {"findings", issue.cases},
                          {"urls", issue.urls},
                          {"new", issue.new_cases},
                          {"priority", issue.priority ? Json(*issue.priority) : Json()}});
    }
    return checks;
}

SeverityCounts count_issues(const AuditSummary& summary) {
    SeverityCounts counts;
    for (const IssueTotal& total : summary.issues) {
        ++counts[total.severity];
    }
    return counts;
}

}  // namespace

std::string to_text(const AuditSummary& summary, bool has_colour) {
    std::string text = headline_of(summary) + what_to_fix_first(summary, has_colour);
    text += section(summary.tally.has_read ? "Read" : "Tried", what_was_read(summary));
    if (summary.difference) {
        text += section("Changes", what_changed(*summary.difference));
        if (const std::uint64_t pages = summary.difference->changed_pages; pages > 0) {
            text += section("", fmt::format("{} changed: amble compare {}", counted(pages, "page"),
                                            for_shell(summary.workspace.string())));
        }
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
    for (const auto& [id, reason] : summary.not_measured) {
        not_measured[id] = reason;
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
        {"report_replaced", tally.has_replaced_last},
        {"seconds", to_seconds(summary.run.elapsed)},
        {"requests", summary.run.requests},
        {"bytes", summary.run.received.count},
        {"pages", tally.pages},
        {"rendered", tally.rendered},
        {"measured", summary.measured},
        {"files", tally.files},
        {"outside_links", tally.outside_links},
        {"unread_pages", tally.unread.pages + tally.unread.deep_pages},
        {"unread_files", tally.unread.files},
        {"verdict",
         {{"grade", name_of(summary.verdict.grade)},
          {"text", summary.verdict.text},
          {"score", summary.verdict.score}}},
        {"issues", json_of(count_issues(summary))},
        {"findings", json_of(summary.cases)},
        {"fail_on_met", !summary.fail_on_met.empty()},
        {"since_last_audit", json_of(summary.difference)},
        {"checks", checks_of(summary)},
        {"not_measured", not_measured},
        {"notices", notices},
    };
    return ascii_json_text(json);
}

}  // namespace amble::audit
