#include "tools/plan/site_sizes.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "engine/gate/host_map.hpp"

namespace amble::plan {
namespace {

constexpr std::uint64_t assumed_site_pages = 1000;

/// Stands for the sites that the trial did not meet.
std::optional<TrialSite> typical_site(const std::optional<Trial>& trial) {
    if (!trial || trial->sites.empty()) {
        return std::nullopt;
    }
    TrialSite typical;
    for (const auto& [name, site] : trial->sites) {
        typical.found += site.found;
        typical.is_whole &= site.is_whole;
    }
    typical.found = (typical.found + (trial->sites.size() / 2)) / trial->sites.size();
    return typical;
}

class SiteSizer {
public:
    SiteSizer(const Settings& settings, const Knowledge& knowledge, Outline& outline)
        : settings_(settings),
          knowledge_(knowledge),
          outline_(outline),
          typical_(typical_site(knowledge.trial)) {
        outline.basis = Basis::counted;
    }

    /// An empty name is any site that the user did not name.
    void add(const std::string& name, bool is_named, std::uint64_t count) {
        const SiteSettings& own = settings_.sites.of(name);
        const Policy& policy = is_named ? own.named_policy : own.others_policy;
        const TrialSite* tried = tried_site(name);
        const std::optional<std::uint64_t> limit =
            own.max_depth == 0 || knowledge_.exclusions.covering(name)
                ? 1
                : settings_.site_max_pages.of(name);
        const auto [size, basis] = size_of_site(name, tried, limit);
        std::uint64_t pages = std::min(size, limit.value_or(size));
        pages -= tried && knowledge_.resumes ? std::min(pages, tried->fetched) : 0;
        const Duration slowed = slowed_gap(name);
        const Duration crawl_delay = tried ? tried->crawl_delay : 0s;

        outline_.basis = std::min(outline_.basis, basis);
        const auto [group, is_new] =
            groups_.try_emplace({&policy, crawl_delay, slowed, pages}, outline_.sites.size());
        if (is_new) {
            outline_.sites.push_back(
                {0, policy, crawl_delay, pages, own.window ? own.window->share_open() : 1});
            outline_.sites.back().policy.gap = std::max(policy.gap, slowed);
        }
        outline_.sites[group->second].count += count;
    }

private:
    Duration slowed_gap(std::string_view name) const {
        Duration longest{};
        each_covering(knowledge_.slowed, name,
                      [&](Duration gap) { longest = std::max(longest, gap); });
        return longest;
    }

    const TrialSite* tried_site(std::string_view name) const {
        if (!typical_) {
            return nullptr;
        }
        const auto found = knowledge_.trial->sites.find(without_www(name));
        return found == knowledge_.trial->sites.end() ? &*typical_ : &found->second;
    }

    std::pair<std::uint64_t, Basis> size_of_site(std::string_view name, const TrialSite* tried,
                                                 std::optional<std::uint64_t> limit) const {
        if (knowledge_.site_pages) {
            return {*knowledge_.site_pages, Basis::counted};
        }
        if (const auto listed = knowledge_.listed.find(without_www(name));
            listed != knowledge_.listed.end()) {
            return {listed->second, Basis::counted};
        }
        if (tried && tried->is_whole) {
            return {tried->found, Basis::counted};
        }
        if (limit || outline_.limits.pages) {
            return {limit ? *limit : *outline_.limits.pages, Basis::limit};
        }
        return tried ? std::pair(tried->found, Basis::trial_so_far)
                     : std::pair(assumed_site_pages, Basis::assumed);
    }

    const Settings& settings_;
    const Knowledge& knowledge_;
    Outline& outline_;
    std::optional<TrialSite> typical_;
    std::map<std::tuple<const Policy*, Duration, Duration, std::uint64_t>, std::size_t> groups_;
};

}  // namespace

void size_up_sites(const Settings& settings, const Knowledge& knowledge, Outline& outline) {
    SiteSizer sizer(settings, knowledge, outline);
    const SiteUnit unit = settings.sites.general.named_policy.unit;
    StringSet met;
    const auto add_once = [&](const std::string& name, bool is_named) {
        if (met.size() != knowledge.sites && met.emplace(without_www(name)).second) {
            sizer.add(name, is_named, 1);
        }
    };
    for (const Start& start : settings.starts) {
        if (knowledge.exclusions.forbidding(start.url) || settings.blocklist.covers(start.url)) {
            ++outline.barred_starts;
            continue;
        }
        const std::string name = site_name(unit, start.url.host());
        if (met.empty()) {
            outline.first_site = name;
        }
        add_once(name, true);
    }
    if (met.empty()) {
        throw Failure(cannot_do("every start URL is excluded, or on the --blocklist",
                                "see `amble exclude --list`"));
    }
    if (knowledge.resumes) {
        for (const auto& [name, site] : knowledge.trial->sites) {
            if (!knowledge.exclusions.covering_wholly(name)) {
                add_once(name, false);
            }
        }
    }
    if (knowledge.sites > met.size()) {
        sizer.add("", !outline.workload.finds_more_sites, *knowledge.sites - met.size());
    }
}

}  // namespace amble::plan
