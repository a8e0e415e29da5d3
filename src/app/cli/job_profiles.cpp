#include "app/cli/job_profiles.hpp"

#include "jobs/audit/audit_settings.hpp"
#include "jobs/crawl/crawl_settings.hpp"
#include "jobs/watch/watch_settings.hpp"
#include "tools/about/conduct.hpp"

namespace amble::cli {

std::vector<Profile> profiles_of(std::string_view job, const Config& config) {
    if (job == "audit") {
        return audit::profiles(config);
    }
    return job == "watch" ? watch::profiles() : crawl::profiles();
}

OptionGroups with_wording(OptionGroups options) {
    options.push_back(about::wording_options());
    return options;
}

}  // namespace amble::cli
