#pragma once

#include <string>
#include <vector>

#include "jobs/job_type.hpp"

// The fields of a job's form, which come from its options.
namespace amble::ui {

struct OfferedOption {
    const Option* option;
    FormField field;
    /// The heading of its option's group.
    std::string_view group;
};

/// Throws `Failure` if there is no such job.
const JobType& job_of_kind(std::string_view kind);

/// The options that have a field in the job's form, in its order.
std::vector<OfferedOption> offered_by(const JobType& job);
/// Null if the job's form has no such field.
const Option* offered_option(const JobType& job, std::string_view flag);

/// What amble would say in a terminal, with fields in the place of flags, and of the files that the
/// app keeps in `settings_folder`.
std::string with_labels(std::string text, const JobType& job, const Path& settings_folder = {});

}  // namespace amble::ui
