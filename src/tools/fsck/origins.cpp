#include "tools/fsck/origins.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/settings/described_flags.hpp"
#include "jobs/audit/audit_settings.hpp"
#include "jobs/crawl/crawl_settings.hpp"
#include "jobs/watch/watch_settings.hpp"

namespace amble::fsck {
namespace {

constexpr auto jobs = std::to_array<std::string_view>({"crawl", "watch", "audit"});

bool is_job(std::string_view name) {
    return std::ranges::count(jobs, name) > 0;
}

/// For archives that are older than the field which names it.
std::string_view likely_job(const Path& workspace) {
    const auto log = File::open(workspace / "amble.log", O_RDONLY);
    const std::string opening = log ? log->read_at({}, kibibytes(4)) : "";
    const std::string folder = std::filesystem::weakly_canonical(workspace).filename();
    for (const std::string_view job : jobs) {
        if (opening.contains(fmt::format(" starts to {} as ", job)) ||
            (opening.empty() && folder.ends_with(fmt::format(".{}.amble", job)))) {
            return job;
        }
    }
    return exists(workspace / "changes.html") ? "watch" : "crawl";
}

}  // namespace

std::string job_of(Catalog& catalog, Salvage& salvage) {
    std::vector<std::string> named = catalog.info(warc::info::job);
    std::erase_if(named, [](const std::string& name) { return !is_job(name); });
    if (named.size() > 1) {
        throw Failure(cannot_do(fmt::format("{} holds archives of several jobs: {}",
                                            catalog.workspace().string(), fmt::join(named, ", ")),
                                "move out those that are not its own; the first record of each "
                                "names its job"));
    }
    const std::string job = named.empty() ? salvage.fact<std::string>("job") : named.front();
    return is_job(job) ? job : std::string(likely_job(catalog.workspace()));
}

Config flags_of(Catalog& catalog, std::string_view job) {
    const std::string lines =
        fmt::format("{}", fmt::join(catalog.latest_info(warc::info::flag), "\n"));
    if (job == "crawl") {
        return Config({described_flags(lines, crawl::options())});
    }
    return Config({described_flags(lines, job == "watch" ? watch::options() : audit::options())});
}

Settings settings_of(const Config& flags, std::string_view job, std::vector<Start> starts) {
    if (job == "audit") {
        return read_settings(flags, audit::profiles(flags), std::move(starts));
    }
    return read_settings(flags, job == "watch" ? watch::profiles() : crawl::profiles(),
                         std::move(starts));
}

std::vector<Start> starts_of(Catalog& catalog, std::string_view job) {
    std::vector<Start> starts;
    for (const std::string_view field : {warc::info::start, warc::info::seed}) {
        for (const std::string& text :
             job == "crawl" ? catalog.info(field) : catalog.latest_info(field)) {
            if (auto start = Start::parse(text)) {
                start->is_named = field == warc::info::start;
                starts.push_back(std::move(*start));
            }
        }
    }
    return starts;
}

}  // namespace amble::fsck
