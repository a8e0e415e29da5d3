#include "jobs/job_status.hpp"

#include <algorithm>

#include "engine/control/client.hpp"
#include "engine/gate/exclusion_file.hpp"
#include "engine/store/page_queries.hpp"
#include "engine/store/site_rows.hpp"
#include "jobs/job_type.hpp"

namespace amble {
namespace {

/// One of its sites, if the job left them all for an exclusion. A job of many is taken not to have.
std::optional<std::string> site_if_all_excluded(sql::Database& database) {
    constexpr std::uint64_t most_sites = 1000;
    std::vector<SiteRow> sites = list_sites(database, {.most = most_sites}, wall_time()).rows;
    if (sites.size() == most_sites) {
        return std::nullopt;
    }
    // The hosts of embeds have nothing left to read, and do not count.
    std::erase_if(sites, [](const SiteRow& site) {
        return site.reason.empty() && site.pages + site.queued == 0;
    });
    const bool are_all = !sites.empty() && std::ranges::all_of(sites, &SiteRow::was_excluded);
    return are_all ? std::optional(sites.front().name) : std::nullopt;
}

void complete_ended(JobStatus& job, bool keeps_frontier) {
    sql::Database& database = job.workspace->database();
    control::Status& status = job.status;
    if (keeps_frontier) {
        // A run counts only what its limits let through, and the next may lift them.
        status.queued = site_totals(database).queued;
    }
    if (const std::optional<std::string> site = site_if_all_excluded(database)) {
        const ExclusionList exclusions = load_exclusions().value_or(ExclusionList());
        const Exclusion* still = exclusions.covering_wholly(*site);
        status.set_inactive(control::State::stopped,
                            still ? still->explain() : *site + " may be read again");
        status.failure.reset();
        job.was_excluded = true;
    } else if (status.state == control::State::done && status.queued > 0) {
        status.reason = "it ended with pages left to read";
    }
}

}  // namespace

JobStatus read_job_status(const Path& folder) {
    JobStatus job{or_throw(control::read_status(folder)), Workspace::open_to_read(folder)};
    const JobType* type = find_job_type(job.workspace->job());
    const bool keeps_frontier = type && type->keeps_frontier;
    if (keeps_frontier) {
        job.status.failed_pages = count_failed_pages(job.workspace->database());
    }
    if (job.status.has_ended()) {
        complete_ended(job, keeps_frontier);
    }
    return job;
}

}  // namespace amble
