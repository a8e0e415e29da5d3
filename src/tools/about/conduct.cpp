#include "tools/about/conduct.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/settings/common_options.hpp"
#include "engine/settings/parsers.hpp"

namespace amble::about {
namespace {

constexpr Option operator_option{"operator", "TEXT",
                                 "Who runs the bot, as in \"the city's library\""};
constexpr Option description_option{"description", "TEXT", "A sentence or two on what it is for"};

bool has_credentials(const Config& config, const Settings& settings) {
    const auto sets_any = [](const Values& values) {
        return values.find(option::header) != nullptr || values.find(option::basic_auth) != nullptr;
    };
    return !settings.secrets.empty() || sets_any(config.general()) ||
           std::ranges::any_of(config.hosts(),
                               [&](const auto& host) { return sets_any(config.only_site(host)); });
}

}  // namespace

OptionGroup wording_options() {
    return {"In your own words", {&operator_option, &description_option}};
}

Conduct conduct_of(const JobType& job, const Config& config, const Settings& settings,
                   const std::string& host) {
    const SiteSettings& site = settings.sites.of(host);
    Conduct conduct{
        .job = job.describe(config, settings, host),
        .identity = site.identity,
        .policy = site.named_policy,
        .others_policy = settings.sites.general.others_policy,
        .max_bandwidth = settings.max_bandwidth,
        .has_credentials = has_credentials(config, settings),
        .special_sites = settings.sites.by_host.size() - (&site == &settings.sites.general ? 0 : 1),
        .max_time = settings.max_time,
        .attended = settings.attended,
        .window = site.window ? std::optional(*site.window) : std::nullopt};
    const Values values = config.for_site(host);
    values.read(operator_option, conduct.run_by, parse_line);
    values.read(description_option, conduct.description, parse_line);
    return conduct;
}

}  // namespace amble::about
