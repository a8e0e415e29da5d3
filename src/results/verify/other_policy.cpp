#include "results/verify/other_policy.hpp"

#include "engine/gate/exclusion_file.hpp"
#include "engine/settings/common_options.hpp"

namespace amble::verify {
namespace {

/// The promised second, another for a time that was saved in whole seconds, and one to spare.
constexpr Duration time_to_notice = 3s;

/// `wanted` is what a job would make of `values` alone.
PolicySnapshot amended(PolicySnapshot snapshot, const Values& values, const SiteSettings& wanted) {
    if (values.find(option::name)) {
        snapshot.name = wanted.identity.name;
    }
    const bool starts_afresh = values.find(option::profile) != nullptr;
    snapshot.named_policy =
        starts_afresh ? wanted.named_policy : read_policy(values, snapshot.named_policy);
    snapshot.others_policy =
        starts_afresh ? wanted.others_policy : read_policy(values, snapshot.others_policy);
    return snapshot;
}

void take_windows(const PerSite<SiteSettings>& wanted, const Config& config, Terms& terms) {
    const auto add = [&](const std::string& host) {
        const auto& window = wanted.of(host).window;
        if (config.for_site(host).find(option::window)) {
            terms.windows.push_back(
                {Restriction::Kind::window, host, window ? window->to_string() : ""});
        }
    };
    add("");
    for (const std::string& host : config.hosts()) {
        add(host);
    }
}

}  // namespace

void take_other_snapshot(const Config& config, const std::vector<Profile>& profiles, Terms& terms) {
    const PerSite<SiteSettings> wanted = read_settings(config, profiles, {}).sites;
    take_windows(wanted, config, terms);
    terms.amend = [&config, wanted](PerSite<PolicySnapshot>& snapshots) {
        for (const std::string& host : config.hosts()) {
            snapshots.by_host.emplace(host, PolicySnapshot(snapshots.of(host)));
        }
        snapshots.general = amended(snapshots.general, config.general(), wanted.general);
        for (auto& [host, snapshot] : snapshots.by_host) {
            snapshot = amended(snapshot, config.for_site(host), wanted.of(host));
        }
    };
}

std::vector<Restriction> users_exclusions() {
    std::vector<Restriction> restrictions;
    for (const Exclusion& exclusion : or_throw(load_exclusions()).entries()) {
        if (exclusion.since) {
            restrictions.push_back({.kind = exclusion.home_only ? Restriction::Kind::home_only
                                                                : Restriction::Kind::exclusion,
                                    .host = exclusion.host,
                                    .since = *exclusion.since + time_to_notice});
        }
    }
    return restrictions;
}

}  // namespace amble::verify
