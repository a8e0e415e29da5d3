#pragma once

#include <span>

#include "app/ui/workspace_directory.hpp"
#include "base/serve/local_server.hpp"
#include "jobs/job_type.hpp"

// What a job offers through plain links: its report, and its tables to download.
namespace amble::ui {

constexpr std::string_view report_path = "/report";
constexpr std::string_view feed_path = "/changes.atom";
/// Its `job` is "BEFORE/AFTER", or one job, for its last two audits.
constexpr std::string_view comparison_path = "/comparison";

struct Download {
    std::string_view path;
    std::string_view label;
    bool (*is_for)(const JobType&);
    /// What follows `amble export`.
    std::string_view words;
    /// A cluster's database cannot give it.
    bool needs_workspace = false;
};

std::span<const Download> downloads();

/// Nothing if the request is for none of them. Throws `Failure`.
std::optional<serve::Response> file_of_job(const WorkspaceDirectory& directory,
                                           const serve::Request& request);

}  // namespace amble::ui
