#pragma once

#include "engine/control/status.hpp"
#include "engine/store/site_rows.hpp"

// What `amble status` and the web app both say of a job.
namespace amble {

/// The job's own status, brought up to date with its workspace and the user's exclusions.
Result<control::Status> read_job_status(const Path& folder);

/// Whether the job left the site because the user had excluded it, which is no failure.
bool was_excluded(const SiteRow& site);
/// The same of all its sites.
bool were_all_excluded(sql::Database& database);

}  // namespace amble
