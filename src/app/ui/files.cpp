#include "app/ui/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace amble::ui {
namespace {

bool has_own_table(const JobType& job, std::string_view name) {
    return std::ranges::count(job.tables, name, &ExportedTable::name) > 0;
}

constexpr auto has_findings = [](const JobType& job) { return has_own_table(job, "findings"); };
constexpr auto has_changes = [](const JobType& job) { return has_own_table(job, "changes"); };
constexpr auto follows_links = [](const JobType& job) { return job.keeps_frontier; };
constexpr auto is_any_job = [](const JobType& /*job*/) { return true; };

constexpr auto all_downloads = std::to_array<Download>({
    {"/audit.xlsx", "Everything, for Excel", has_findings, "--format=xlsx"},
    {"/findings.csv", "Findings", has_findings, "findings --format=csv"},
    {"/broken-links.csv", "Broken links", has_findings, "broken-links --format=csv"},
    {"/changes.csv", "Changes", has_changes, "changes --all --format=csv"},
    {"/dead-links.csv", "Dead links", follows_links, "dead-links --format=csv"},
    {"/links.csv", "Links", follows_links, "links --format=csv"},
    {"/pages.csv", "Pages", is_any_job, "pages --format=csv"},
    {"/requests.csv", "Requests", is_any_job, "requests --format=csv"},
});

/// A workspace may have come from someone else, so its report is not trusted either: it gets an
/// origin of its own and no network, and its address opens nothing but itself.
constexpr std::string_view report_policy =
    "sandbox allow-scripts allow-modals allow-downloads allow-popups "
    "allow-popups-to-escape-sandbox; default-src 'none'; script-src 'unsafe-inline'; "
    "style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'";

std::shared_ptr<const Descriptor> output_of(const WorkspaceDirectory& directory,
                                            const std::string& job, std::string_view command) {
    std::vector<std::string> words;
    for (const std::string_view word : split(command, " ")) {
        words.emplace_back(word);
    }
    words.push_back(directory.flag_for(job));
    process::Output output = directory.run(std::move(words));
    output.require();
    return std::make_shared<const Descriptor>(std::move(output.out));
}

/// Such as "example.com.audit-findings.csv".
std::string file_name_for(std::string job, const Download& download) {
    if (job.ends_with(".amble")) {
        job.resize(job.rfind('.'));
    }
    std::ranges::replace_if(job, [](char c) { return !is_alnum(c) && c != '.'; }, '-');
    return fmt::format("{}-{}", job, download.path.substr(1));
}

}  // namespace

std::span<const Download> downloads() {
    return all_downloads;
}

std::optional<serve::Response> file_of_job(const WorkspaceDirectory& directory,
                                           const serve::Request& request) {
    const std::string job(request.parameter("job"));
    if (request.path == report_path && !directory.cluster()) {
        return serve::Response{.type = "text/html; charset=utf-8",
                               .headers = {{"Content-Security-Policy", std::string(report_policy)}},
                               .file = output_of(directory, job, "report --output=-")};
    }
    const auto* download = std::ranges::find(all_downloads, request.path, &Download::path);
    if (download == all_downloads.end()) {
        return std::nullopt;
    }
    return serve::Response{
        .type = "application/octet-stream",
        .headers = {{"Content-Disposition",
                     fmt::format("attachment; filename=\"{}\"", file_name_for(job, *download))}},
        .file = output_of(directory, job, fmt::format("export {}", download->words))};
}

}  // namespace amble::ui
