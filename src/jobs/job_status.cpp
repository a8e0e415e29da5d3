#include "jobs/job_status.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "engine/control/client.hpp"
#include "engine/gate/exclusion_file.hpp"
#include "engine/store/page_queries.hpp"
#include "jobs/job_type.hpp"

namespace amble {
namespace {

/// Empty unless the job left every site for an exclusion. A crawl of many is taken not to have.
std::vector<SiteRow> sites_if_all_excluded(sql::Database& database) {
    constexpr std::uint64_t most_sites = 1000;
    std::vector<SiteRow> sites = list_sites(database, {.most = most_sites}, wall_time()).rows;
    // The hosts of embeds have nothing left to read, and do not count.
    std::erase_if(sites, [](const SiteRow& site) {
        return site.reason.empty() && site.pages + site.queued == 0;
    });
    const bool are_all = sites.size() < most_sites && std::ranges::all_of(sites, was_excluded);
    return are_all ? sites : std::vector<SiteRow>();
}

void complete_ended(control::Status& status, sql::Database& database, bool keeps_frontier) {
    if (keeps_frontier) {
        // A run counts only what its limits let through, and the next may lift them.
        status.queued = site_totals(database).queued;
    }
    if (const std::vector<SiteRow> sites = sites_if_all_excluded(database); !sites.empty()) {
        const ExclusionList exclusions = load_exclusions().value_or(ExclusionList());
        const Exclusion* still = exclusions.covering_wholly(sites.front().name);
        status.set_inactive(control::State::stopped,
                            still ? still->explain() : sites.front().name + " may be read again");
    } else if (status.state == control::State::done && status.queued > 0) {
        status.reason = "it ended with pages left to read";
    }
}

}  // namespace

Result<control::Status> read_job_status(const Path& folder) {
    Result<control::Status> status = control::read_status(folder);
    if (!status) {
        return status;
    }
    try {
        const auto workspace = Workspace::open_to_read(folder);
        const JobType* job = find_job_type(workspace->job());
        const bool keeps_frontier = job && job->keeps_frontier;
        if (keeps_frontier) {
            status->failed_pages = count_failed_pages(workspace->database());
        }
        if (status->has_ended()) {
            complete_ended(*status, workspace->database(), keeps_frontier);
        }
    } catch (const Failure& failure) {
        return std::unexpected(failure.error());
    }
    return status;
}

bool was_excluded(const SiteRow& site) {
    const std::string host(split_once(site.reason, ' ').first);
    return site.name.ends_with(host) && site.reason.starts_with(Exclusion{.host = host}.explain());
}

bool were_all_excluded(sql::Database& database) {
    return !sites_if_all_excluded(database).empty();
}

}  // namespace amble
