#include "app/cli/job_control.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/interrupt.hpp"
#include "base/terminal.hpp"
#include "cluster/schema/job.hpp"
#include "engine/gate/exclusion_file.hpp"

namespace amble::cli {
namespace {

bool excludes_all(const ExclusionList& exclusions, const std::vector<Start>& starts) {
    return std::ranges::all_of(
        starts, [&](const Start& start) { return exclusions.covering_wholly(start.url.host()); });
}

void refuse_excluded_starts(const ExclusionList& exclusions, const std::vector<Start>& starts,
                            std::string_view command) {
    if (starts.empty() || !excludes_all(exclusions, starts)) {
        return;
    }
    const Exclusion& first = *exclusions.covering_wholly(starts.front().url.host());
    throw Failure(cannot_do(starts.size() == 1
                                ? first.explain()
                                : "every start site is excluded, as " + first.explain(),
                            fmt::format("`{} --remove {}` lifts that", command, first.host)));
}

}  // namespace

JobControl::JobControl(std::string job, const JobSetup& setup)
    : interrupt_(catch_interrupts()),
      starts_(setup.settings.starts),
      channel_(std::move(job), setup.settings, stop_on_request) {
    refuse_excluded_starts(or_throw(load_exclusions()), starts_, "amble exclude");
    if (const auto& address = setup.settings.metrics) {
        metrics_.emplace(*address, [this] { return to_metrics(channel_.status()); });
        if (!setup.quiet) {
            tell(fmt::format("Metrics are at {}\n", metrics_->url()));
        }
    }
    if (setup.settings.attended) {
        keyboard_.emplace([this] { channel_.note_activity(); });
    }
}

void JobControl::follow_cluster(const cluster::Membership& membership, Workspace& workspace) {
    if (control_sync_) {
        control_sync_->catch_up();
        return;
    }
    control_sync_.emplace(membership, cluster::id_of(workspace), channel_).catch_up();
    const auto exclusions = channel_.shared_exclusions();
    if (!exclusions || !excludes_all(*exclusions, starts_)) {
        return;
    }
    // Other workers may have brought other starts.
    pg::Connection connection(membership.address);
    if (excludes_all(*exclusions, cluster::load_starts(connection))) {
        cluster::leave_cluster(connection, workspace);
        refuse_excluded_starts(*exclusions, starts_, "amble exclude --cluster URL");
    }
}

void JobControl::stand_by(const cluster::Membership& membership, Workspace& workspace) {
    pg::Connection connection(membership.address);
    // Without a job, this process is about to make it.
    if (const auto job = cluster::load_job(connection)) {
        cluster::enrol(connection, workspace, job->id);
        workspace.commit();
        follow_cluster(membership, workspace);
    }
}

}  // namespace amble::cli
