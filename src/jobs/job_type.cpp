#include "jobs/job_type.hpp"

#include <algorithm>

namespace amble {

const JobType* find_job_type(std::string_view name) {
    const auto found = std::ranges::find(job_types(), name, &JobType::name);
    return found == job_types().end() ? nullptr : *found;
}

const JobType& job_type_of(Workspace& workspace) {
    const JobType* type = find_job_type(workspace.job());
    if (!type) {
        throw Failure(
            bad_input(workspace.folder().string() + " holds no job", "name another with --dir"));
    }
    return *type;
}

OptionGroups options_of_all_jobs() {
    OptionGroups all;
    for (const JobType* type : job_types()) {
        all.insert(all.end(), type->options.begin(), type->options.end());
    }
    return all;
}

std::string job_names_in_words() {
    std::string words;
    for (const JobType* type : job_types()) {
        const std::string_view joint = type == job_types().back() ? " or " : ", ";
        words.append(words.empty() ? "" : joint).append(type->name);
    }
    return words;
}

}  // namespace amble
