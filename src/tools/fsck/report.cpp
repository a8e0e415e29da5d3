// A report as text and as JSON.

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <array>

#include "base/json_text.hpp"
#include "base/text.hpp"
#include "tools/fsck/fsck.hpp"

namespace amble::fsck {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t most_lines_shown = 30;

/// In the order of `Problem::Kind`.
constexpr auto kind_names = std::to_array<std::string_view>(
    {"database", "missing_archive", "torn_archive", "damaged_record", "rows_without_records",
     "records_without_rows", "search_index"});

std::string section(std::string_view heading, const std::vector<std::string>& lines) {
    std::string text = lines.empty() ? "" : fmt::format("\n{}:\n", heading);
    for (std::size_t i = 0; i < std::min(lines.size(), most_lines_shown); ++i) {
        text += fmt::format("  - {}\n", printable(lines[i]));
    }
    if (lines.size() > most_lines_shown) {
        text += fmt::format("  and {} more, which --json lists\n",
                            format_count(lines.size() - most_lines_shown));
    }
    return text;
}

std::vector<std::string> details_of(const Findings& findings) {
    std::vector<std::string> details;
    details.reserve(findings.problems.size());
    for (const Problem& problem : findings.problems) {
        details.push_back(problem.detail);
    }
    return details;
}

std::string verdict_on(const Report& report) {
    if (report.ends_sound()) {
        return report.repair ? "It is sound now." : "It is sound.";
    }
    if (report.repair) {
        return "It is still not sound.";
    }
    return report.findings.has(Problem::Kind::missing_archive)
               ? "It is not sound. If archives were moved away, bring them back; if they are lost, "
                 "`amble fsck --repair` does without them."
               : "It is not sound. `amble fsck --repair` mends it, and deletes nothing.";
}

Json problems_json(const Findings& findings) {
    Json list = Json::array();
    for (const Problem& problem : findings.problems) {
        list.push_back({{"kind", kind_names.at(static_cast<std::size_t>(problem.kind))},
                        {"detail", problem.detail}});
    }
    return list;
}

Json repair_json(const Repair& repair) {
    return {{"done", repair.done},
            {"not_recovered", repair.not_recovered},
            {"kept_aside", repair.kept_aside ? Json(repair.kept_aside->string()) : Json()},
            {"problems_left", problems_json(repair.after)}};
}

}  // namespace

std::string to_text(const Report& report) {
    const Findings& findings = report.findings;
    std::string text =
        fmt::format("{}: {} in {}, {}\n", printable(report.workspace.string()),
                    counted(findings.records, "record"), counted(findings.archives, "archive"),
                    format_bytes(findings.size));
    text += section("Problems", details_of(findings));
    text += section("Remarks", findings.remarks);
    if (const std::optional<Repair>& repair = report.repair) {
        text += section("Repair", repair->done);
        text += section("Not recovered", repair->not_recovered);
        text += section("Problems that remain", details_of(repair->after));
        if (repair->kept_aside) {
            text += fmt::format("\nWhat was replaced is kept in {}.\n",
                                printable(repair->kept_aside->string()));
        }
    }
    return fmt::format("{}\n{}\n", text, verdict_on(report));
}

std::string to_json(const Report& report) {
    const Findings& findings = report.findings;
    const std::string& job = report.repair ? report.repair->after.job : findings.job;
    const Json json{{"schema", 1},
                    {"workspace", report.workspace.string()},
                    {"job", job.empty() ? Json() : Json(job)},
                    {"sound", report.ends_sound()},
                    {"archives", findings.archives},
                    {"records", findings.records},
                    {"bytes", findings.size.count},
                    {"problems", problems_json(findings)},
                    {"remarks", findings.remarks},
                    {"repair", report.repair ? repair_json(*report.repair) : Json()}};
    return ascii_json_text(json) + "\n";
}

}  // namespace amble::fsck
