#include "jobs/job_type.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace amble {

const JobType* find_job_type(std::string_view name) {
    const auto found = std::ranges::find(job_types(), name, &JobType::name);
    return found == job_types().end() ? nullptr : *found;
}

const JobType& job_type_of(Workspace& workspace) {
    const std::string name = workspace.job();
    const JobType* type = name.empty() ? job_types().front() : find_job_type(name);
    if (!type) {
        throw Failure(bad_input(fmt::format("{} belongs to a job that this amble lacks: {}",
                                            workspace.folder().string(), in_quotes(name)),
                                "use the amble that wrote it"));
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

std::string workspace_name_for(std::string stem, std::string_view job) {
    // An IPv6 address's brackets and colons trouble shells and other systems' disks.
    std::erase_if(stem, [](char c) { return c == '[' || c == ']'; });
    std::ranges::replace(stem, ':', '-');
    return fmt::format("{}.{}.amble", stem.substr(0, 200), job);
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
