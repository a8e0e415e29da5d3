#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "app/cli/job_setup.hpp"
#include "base/terminal.hpp"
#include "engine/settings/common_options.hpp"
#include "jobs/audit/compare/output.hpp"
#include "jobs/audit/job_type.hpp"

namespace amble::cli {
namespace {

enum class ComparisonFormat { text, jsonl, csv, html };

Result<ComparisonFormat> parse_comparison_format(std::string_view name) {
    using enum ComparisonFormat;
    return parse_choice<ComparisonFormat>(
        name, {{"text", text}, {"jsonl", jsonl}, {"csv", csv}, {"html", html}});
}

constexpr TypedOption comparison_format{"format", "text|jsonl|csv|html", parse_comparison_format,
                                        "For a terminal [default], JSON Lines, CSV, or a page"};

/// A workspace's latest audits, the earlier one first.
std::vector<audit::AuditedSite> latest_audits(const Path& folder, std::size_t count) {
    if (!Workspace::exists_at(folder)) {
        throw Failure(bad_input(fmt::format("{} is not a workspace", folder.string()),
                                "name the folder that `amble audit` wrote"));
    }
    const auto workspace = Workspace::open_to_read(folder);
    if (workspace->job() != audit::job_type().name) {
        throw Failure(
            bad_input(fmt::format("{} belongs to `amble {}`", folder.string(), workspace->job()),
                      "name the folder that `amble audit` wrote"));
    }
    const std::vector<AuditRow> audits = load_audits(workspace->database());
    if (audits.empty()) {
        throw Failure(
            cannot_do(fmt::format("no audit in {} has read a page and ended", folder.string()),
                      "wait for it, or run `amble audit` again"));
    }
    if (audits.size() < count) {
        throw Failure(cannot_do(fmt::format("{} holds only one audit", folder.string()),
                                "audit the site again, or name a second workspace"));
    }
    std::vector<audit::AuditedSite> sites;
    while (count > 0) {
        sites.push_back(audit::AuditedSite::load(workspace->database(), audits[--count]));
    }
    return sites;
}

std::vector<audit::AuditedSite> audits_named_in(const Invocation& invocation) {
    std::vector<Path> folders(invocation.arguments.begin(), invocation.arguments.end());
    if (folders.empty() || invocation.values().find(option::dir)) {
        folders.insert(folders.begin(),
                       workspace_folder(invocation.values(), audit::job_type().name));
    }
    if (folders.size() > 2) {
        throw Failure(bad_input(
            fmt::format("this command takes one workspace or two, and got {}", folders.size()),
            "see its --help"));
    }
    if (folders.size() == 1) {
        return latest_audits(folders[0], 2);
    }
    std::vector<audit::AuditedSite> sites = latest_audits(folders[0], 1);
    sites.push_back(std::move(latest_audits(folders[1], 1).front()));
    return sites;
}

Exit run_compare(const Invocation& invocation) {
    const ComparisonFormat chosen = invocation.values().get(comparison_format);
    const std::vector<audit::AuditedSite> sites = audits_named_in(invocation);
    const audit::PageDifferences found = audit::compare_pages(sites[0], sites[1]);
    if (chosen == ComparisonFormat::text) {
        print(to_text(found, sites[0].audit, sites[1].audit));
    } else if (chosen == ComparisonFormat::html) {
        print(to_html(found, sites[0].audit, sites[1].audit));
    } else {
        write_rows(found, *(chosen == ComparisonFormat::csv ? csv_writer(print)
                                                            : json_lines_writer(print)));
        for (const std::string& caveat : found.caveats) {
            tell_warning(caveat);
        }
    }
    return Exit::done;
}

}  // namespace

Command compare_command() {
    return {"compare",
            "[DIR...]",
            "Show how the pages of two audits differ",
            R"(  amble compare example.com.audit.amble staging.example.com.audit.amble
  amble compare example.com.audit.amble --format html > changes.html

With two workspaces, it compares their latest audits; with one, its last two.
Pages are matched by their paths, whatever the host.
)",
            {{"Flags", {&option::dir, &comparison_format}}},
            run_compare};
}

}  // namespace amble::cli
