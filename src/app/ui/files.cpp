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
    {"/audit.xlsx", "Everything, for Excel", has_findings, "--format=xlsx", true},
    {"/findings.csv", "Findings", has_findings, "findings --format=csv"},
    {"/broken-links.csv", "Broken links", has_findings, "broken-links --format=csv"},
    {"/changes.csv", "Changes", has_changes, "changes --all --format=csv"},
    {"/dead-links.csv", "Dead links", follows_links, "dead-links --format=csv"},
    {"/links.csv", "Links", follows_links, "links --format=csv"},
    {"/redirects.csv", "Redirects", has_findings, "redirects --format=csv"},
    {"/pages.csv", "Pages", is_any_job, "pages --format=csv"},
    {"/requests.csv", "Requests", is_any_job, "requests --format=csv"},
    {"/text.jsonl", "All text, as Markdown", follows_links, "text --main --markdown", true},
    {"/archive.wacz", "The archive, for ReplayWeb.page", follows_links, "wacz", true},
});

/// A workspace may have come from someone else, so its report is not trusted either: it gets an
/// origin of its own and no network, and its address opens nothing but itself.
constexpr std::string_view report_policy =
    "sandbox allow-scripts allow-modals allow-downloads allow-popups "
    "allow-popups-to-escape-sandbox; default-src 'none'; script-src 'unsafe-inline'; "
    "style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'";

std::shared_ptr<const Descriptor> output_of(const WorkspaceDirectory& directory,
                                            std::vector<std::string> words) {
    process::Output output = directory.run(std::move(words));
    output.require();
    return std::make_shared<const Descriptor>(std::move(output.out));
}

serve::Response sandboxed(std::shared_ptr<const Descriptor> page) {
    return {.type = "text/html; charset=utf-8",
            .headers = {{"Content-Security-Policy", std::string(report_policy)}},
            .file = std::move(page)};
}

/// These lie in a workspace, so a cluster has none.
std::optional<serve::Response> page_of_job(const WorkspaceDirectory& directory,
                                           std::string_view path, const std::string& job) {
    if (path == report_path) {
        return sandboxed(output_of(directory, {"report", "--output=-", directory.flag_for(job)}));
    }
    if (path == feed_path) {
        // As text, since a browser would only offer to save a feed.
        return serve::Response{.body =
                                   or_throw(read_file(directory.workspace(job) / path.substr(1)))};
    }
    if (path != comparison_path) {
        return std::nullopt;
    }
    std::vector<std::string> words{"compare", "--format=html"};
    for (const std::string_view name : split(job, "/")) {
        words.push_back(directory.workspace(std::string(name)));
    }
    return sandboxed(output_of(directory, std::move(words)));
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
    const auto* download = std::ranges::find(all_downloads, request.path, &Download::path);
    if (download == all_downloads.end()) {
        return directory.cluster() ? std::nullopt : page_of_job(directory, request.path, job);
    }
    std::vector<std::string> words{"export", directory.flag_for(job)};
    for (const std::string_view word : split(download->words, " ")) {
        words.emplace_back(word);
    }
    return serve::Response{
        .type = "application/octet-stream",
        .headers = {{"Content-Disposition",
                     fmt::format("attachment; filename=\"{}\"", file_name_for(job, *download))}},
        .file = output_of(directory, std::move(words))};
}

}  // namespace amble::ui
