#include "verify/other_promise.hpp"

#include "exclusions/exclusion_file.hpp"
#include "settings/common_options.hpp"

namespace amble::verify {
namespace {

/// The promised second, another for a time that was saved in whole seconds, and one to spare.
constexpr Duration time_to_notice = 3s;

/// `wanted` is what a job would make of `values` alone.
Promise amended(Promise promise, const Values& values, const SiteSettings& wanted) {
    if (values.find(option::name)) {
        promise.name = wanted.identity.name;
    }
    const bool starts_afresh = values.find(option::profile) != nullptr;
    promise.named_policy =
        starts_afresh ? wanted.named_policy : read_policy(values, promise.named_policy);
    promise.others_policy =
        starts_afresh ? wanted.others_policy : read_policy(values, promise.others_policy);
    return promise;
}

void take_windows(const PerSite<SiteSettings>& wanted, const Config& config, Terms& terms) {
    const auto add = [&](const std::string& host) {
        const auto& window = wanted.of(host).window;
        if (config.for_site(host).find(option::window)) {
            terms.windows.push_back(
                {Restraint::Kind::window, host, window ? window->to_string() : ""});
        }
    };
    add("");
    for (const std::string& host : config.hosts()) {
        add(host);
    }
}

}  // namespace

void take_other_promise(const Config& config, const std::vector<Profile>& profiles, Terms& terms) {
    const PerSite<SiteSettings> wanted = read_settings(config, profiles, {}).sites;
    take_windows(wanted, config, terms);
    terms.amend = [&config, wanted](PerSite<Promise>& promises) {
        for (const std::string& host : config.hosts()) {
            promises.by_host.emplace(host, Promise(promises.of(host)));
        }
        promises.general = amended(promises.general, config.general(), wanted.general);
        for (auto& [host, promise] : promises.by_host) {
            promise = amended(promise, config.for_site(host), wanted.of(host));
        }
    };
}

std::vector<Restraint> users_exclusions() {
    std::vector<Restraint> restraints;
    for (const Exclusion& exclusion : or_throw(load_exclusions()).entries()) {
        if (exclusion.since) {
            restraints.push_back({.kind = exclusion.home_only ? Restraint::Kind::home_only
                                                              : Restraint::Kind::exclusion,
                                  .host = exclusion.host,
                                  .since = *exclusion.since + time_to_notice});
        }
    }
    return restraints;
}

}  // namespace amble::verify
