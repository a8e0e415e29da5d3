#include "cli/job_control.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/interrupt.hpp"
#include "cli/output.hpp"
#include "exclusions/exclusion_file.hpp"

namespace amble::cli {
namespace {

void refuse_excluded_starts(const std::vector<Start>& starts) {
    const ExclusionList exclusions = or_throw(load_exclusions());
    const auto exclusion_of = [&](const Start& start) {
        return exclusions.covering_wholly(start.url.host());
    };
    if (starts.empty() || !std::ranges::all_of(starts, exclusion_of)) {
        return;
    }
    const Exclusion& first = *exclusion_of(starts.front());
    throw Failure(cannot_do(starts.size() == 1
                                ? first.explain()
                                : "every start site is excluded, as " + first.explain(),
                            fmt::format("`amble exclude --remove {}` lifts that", first.host)));
}

}  // namespace

JobControl::JobControl(std::string job, const JobSetup& setup)
    : interrupt_(catch_interrupts()), desk_(std::move(job), setup.settings, stop_on_request) {
    refuse_excluded_starts(setup.settings.starts);
    if (const std::string url = desk_.metrics_url(); !url.empty() && !setup.quiet) {
        tell(fmt::format("Metrics are at {}\n", url));
    }
    if (setup.settings.attended) {
        keyboard_.emplace([this] { desk_.note_sign(); });
    }
}

}  // namespace amble::cli
