#pragma once

#include <map>
#include <string>
#include <vector>

#include "jobs/job_type.hpp"

namespace amble::ui {

inline bool is_kind_of_job(std::string_view kind) {
    return find_job_type(kind) != nullptr;
}

struct OfferedOption {
    const Option* option;
    FormField field;
};

/// The options that have a field in the job's form, in its order.
std::vector<OfferedOption> offered_by(const JobType& job);

/// A job as the app's form describes it.
struct Form {
    /// The job's name.
    std::string kind;
    /// The workspace's name. Empty for the job's own choice.
    std::string name;
    std::vector<std::string> sites;
    /// By flag. A switch's value is "true". A field that was emptied has no value.
    std::map<std::string, std::vector<std::string>> flags;
    /// The flags that the workspace is to forget.
    std::vector<std::string> forgotten{};

    /// Makes the form of a job that goes on in `folder` change just what was edited.
    void compare_with_remembered(const Path& folder);

    /// What follows `amble`. Throws `Failure` for a flag that the form does not offer.
    std::vector<std::string> words() const;
};

struct LastRun {
    Form form;
    /// Its flags that are neither remembered nor offered by the form, as they would be typed.
    std::vector<std::string> left_out;
};

LastRun last_run_in(Workspace& workspace);

}  // namespace amble::ui
