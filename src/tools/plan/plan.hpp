#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/settings/settings.hpp"
#include "jobs/job_type.hpp"
#include "tools/plan/estimate.hpp"

// What a job will take, worked out with no request, no name lookup and nothing written.
namespace amble::plan {

struct Note {
    /// For scripts, such as "disk_full". docs/plan.md lists them.
    std::string_view id;
    /// Whole sentences.
    std::string text;
};

struct Plan {
    Outline outline;
    /// Of the run, or of a watch's first visit.
    Estimate run;
    /// The same with no limit on time or disk.
    Estimate whole;
    std::optional<Estimate> later_visit;
    /// Why it cannot finish or fit.
    std::vector<Note> warnings;
    std::vector<Note> advice;
    /// What the job would take over from its workspace, as flags.
    std::vector<std::string> remembered;

    bool finishes() const { return run.ends_at <= EndsAt::max_pages; }
    bool fits() const { return run.ends_at != EndsAt::disk_full; }
};

/// What a plan takes beyond the options of its job.
OptionGroup options();

/// Throws `Failure` for a bad value.
Plan make_plan(const JobType& job, const JobSetup& setup, const GivenPages& given);
Plan make_plan(Outline outline);

std::string to_text(const Plan& plan);
std::string to_json(const Plan& plan);

}  // namespace amble::plan
