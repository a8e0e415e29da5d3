#include "tools/fsck/origins.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include "engine/settings/described_flags.hpp"

namespace amble::fsck {

const JobType& job_of(Catalog& catalog, Salvage& salvage) {
    std::vector<std::string> named = catalog.info(warc::info::job);
    std::erase_if(named, [](const std::string& name) { return !find_job_type(name); });
    if (named.size() > 1) {
        throw Failure(cannot_do(fmt::format("{} holds archives of several jobs: {}",
                                            catalog.workspace().string(), fmt::join(named, ", ")),
                                "move out those that are not its own; the first record of each "
                                "names its job"));
    }
    const JobType* job =
        find_job_type(named.empty() ? salvage.fact<std::string>("job") : named.front());
    if (!job) {
        throw Failure(cannot_do(
            fmt::format("neither an archive nor the database of {} says which job it belongs to",
                        catalog.workspace().string()),
            "bring back an archive whose first record is whole, or run the job again in a new "
            "--dir"));
    }
    return *job;
}

Config flags_of(Catalog& catalog, const JobType& job) {
    const std::string lines =
        fmt::format("{}", fmt::join(catalog.latest_info(warc::info::flag), "\n"));
    return Config({described_flags(lines, job.options)});
}

std::vector<Start> starts_of(Catalog& catalog, const JobType& job) {
    std::vector<Start> starts;
    for (const std::string_view field : {warc::info::start, warc::info::seed}) {
        for (const std::string& text :
             job.keeps_frontier ? catalog.info(field) : catalog.latest_info(field)) {
            if (auto start = Start::parse(text)) {
                start->is_named = field == warc::info::start;
                starts.push_back(std::move(*start));
            }
        }
    }
    return starts;
}

}  // namespace amble::fsck
