#include "tools/about/conduct.hpp"

#include <algorithm>

namespace amble::about {
namespace {

constexpr TypedOption operator_option{"operator", "TEXT", parse_line,
                                      "Who runs the bot, as in \"the city's library\""};
constexpr TypedOption description_option{"description", "TEXT", parse_line,
                                         "A sentence or two on what it is for"};

}  // namespace

bool Conduct::has_credentials() const {
    return !settings.secrets.empty() ||
           std::ranges::any_of(settings.config.in_force(), [](const Config::Entry& entry) {
               return entry.option.is(Option::credential) && !entry.values.empty();
           });
}

std::size_t Conduct::special_sites() const {
    return settings.sites.by_host.size() - (&site == &settings.sites.general ? 0 : 1);
}

OptionGroup wording_options() {
    return {"In your own words", {&operator_option, &description_option}};
}

Conduct conduct_of(const JobType& job, const Settings& settings, const std::string& host) {
    const Values values = settings.config.for_site(host);
    return {job.describe(settings, host), settings, settings.sites.of(host),
            values.get(operator_option), values.get(description_option)};
}

}  // namespace amble::about
