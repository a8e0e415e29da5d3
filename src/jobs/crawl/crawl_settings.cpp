#include "jobs/crawl/crawl_settings.hpp"

#include <fmt/core.h>

#include <array>

#include "engine/gate/profiles.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/parsers.hpp"

namespace amble::crawl {
namespace {

constexpr Option assets{"assets", "",
                        "Also archive what pages embed: images, styles, scripts, fonts"};
constexpr Option retry_failed{"retry-failed", "",
                              "Ask again for the pages that failed in earlier runs"};

constexpr Option refresh{"refresh", "",
                         "Revisit the pages of earlier runs, asking first whether they changed"};
constexpr Option queries{"queries", "", "Follow links that have a query, which `broad` does not"};
constexpr Option trap_limit{"trap-limit", "N",
                            "Fruitless requests that end a trap, or `none` [50]"};
constexpr Option mirrors{"mirrors", "", "Crawl a host even if it proves to be another's mirror"};
constexpr Option purpose{"purpose", "archive|search|ai-train",
                         "Leave out what owners withhold from this use; remembered"};

Result<robots::Purpose> parse_purpose(std::string_view text) {
    using enum robots::Purpose;
    return parse_choice<robots::Purpose>(
        text,
        {{name_of(archive), archive}, {name_of(search), search}, {name_of(ai_train), ai_train}});
}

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
    groups.push_back({"Crawl",
                      {&refresh, &retry_failed, &assets, &purpose, &queries, &trap_limit, &mirrors,
                       &option::max_pages_per_site, &option::max_disk}});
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
                           .refresh = values.is_on(refresh),
                           .crawls_mirrors = values.is_on(mirrors),
                           .is_purpose_given = values.find(purpose) != nullptr,
                           .selection = selection_in(values)};
    const Value* profile = values.find(option::profile);
    settings.is_broad = profile && equals_ignoring_case(trim(profile->text), "broad");
    settings.follows_queries = values.find(queries) ? values.is_on(queries) : !settings.is_broad;
    values.read_limit(trap_limit, settings.trap_limit, parse_positive_count);
    values.read_limit(purpose, settings.purpose, parse_purpose);
    settings.selection +=
        fmt::format("broad={}\nqueries={}\n", settings.is_broad, settings.follows_queries);
    for (const std::string& host : config.hosts()) {
        settings.selection += fmt::format("[{}]\n{}", host, selection_in(config.for_site(host)));
    }
    return settings;
}

void require_contact(const CrawlSettings& crawl, const Settings& settings) {
    if (crawl.is_broad && settings.sites.general.identity.contact.empty()) {
        throw Failure(bad_input("a broad crawl meets many owners, who need a way to reach you",
                                "give your address with --contact"));
    }
}

std::string_view name_of(robots::Purpose use) {
    constexpr auto names = std::to_array<std::string_view>({"archive", "search", "ai-train"});
    return names.at(static_cast<std::size_t>(use));
}

}  // namespace amble::crawl
