#include "cli/job_profiles.hpp"

#include "about/conduct.hpp"
#include "audit/audit_settings.hpp"
#include "crawl/crawl_settings.hpp"
#include "watch/watch_settings.hpp"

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
