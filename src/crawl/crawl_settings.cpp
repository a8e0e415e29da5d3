#include "crawl/crawl_settings.hpp"

#include <fmt/core.h>

#include "polite/profiles.hpp"
#include "settings/common_options.hpp"

namespace amble::crawl {
namespace {

constexpr Option assets{"assets", "",
                        "Also archive what pages embed: images, styles, scripts, fonts"};
constexpr Option retry_failed{"retry-failed", "",
                              "Ask again for the pages that failed in earlier runs"};

std::string selection_in(const Values& values) {
    std::string selection;
    for (const Option* choice :
         {&option::scope, &option::include_url, &option::exclude_url, &assets}) {
        for (const Value& value : values.all(*choice)) {
            selection += fmt::format("{}={}\n", choice->name, value.text);
        }
    }
    return selection;
}

}  // namespace

OptionGroups options() {
    OptionGroups groups = option::common();
    groups.push_back(
        {"Crawl", {&assets, &retry_failed, &option::max_pages_per_site, &option::max_disk}});
    return groups;
}

std::vector<Profile> profiles() {
    using amble::profiles::broad;
    using amble::profiles::own;
    using amble::profiles::site;
    return {
        {"site", site, site}, {"broad", broad, broad, Scope::any, 3h, 5}, {"own", own(site), site}};
}

CrawlSettings read_crawl_settings(const Config& config) {
    const Values values = config.general();
    CrawlSettings settings{.with_assets = values.is_on(assets),
                           .retry_failed = values.is_on(retry_failed),
                           .selection = selection_in(values)};

    for (const std::string& host : config.hosts()) {
        settings.selection += fmt::format("[{}]\n{}", host, selection_in(config.for_site(host)));
    }
    return settings;
}

}  // namespace amble::crawl
