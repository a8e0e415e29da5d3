#include "jobs/crawl/crawl_settings.hpp"

#include <fmt/core.h>

#include <array>

#include "engine/gate/profiles.hpp"

namespace amble::crawl {
namespace {

std::string selection_in(const Values& values) {
    std::string selection;
    for (const Option* choice :
         std::to_array<const Option*>({&option::crawl_scope, &option::include_url,
                                       &option::exclude_url, &option::files, &option::sitemap})) {
        for (const Value& value : values.all(*choice)) {
            selection += fmt::format("{}={}\n", choice->name, value.text);
        }
    }
    return selection;
}

}  // namespace

Result<robots::Purpose> parse_purpose(std::string_view text) {
    using enum robots::Purpose;
    return parse_choice<robots::Purpose>(
        text,
        {{name_of(archive), archive}, {name_of(search), search}, {name_of(ai_train), ai_train}});
}

Result<Scope> parse_crawl_scope(std::string_view text) {
    using enum Scope;
    return parse_choice<Scope>(
        text, {{"page", page}, {"path", path}, {"host", host}, {"domain", domain}, {"any", any}});
}

std::vector<Profile> profiles() {
    using amble::profiles::broad;
    using amble::profiles::site;
    return {{.name = "site", .named = site, .others = site, .label = "Polite: one page a second"},
            own_profile(site, site),
            {"broad", broad, broad, Scope::any, 3h, 5,
             "Many sites: follow links anywhere, very slowly"}};
}

CrawlSettings read_crawl_settings(const Config& config) {
    const Values values = config.general();
    const bool is_broad = equals_ignoring_case(values.get(option::profile), "broad");
    const bool whole_site = !is_broad && !values.get(option::pages_only);
    CrawlSettings settings{
        .takes = {.whole_site = whole_site,
                  .embeds = values.get(option::assets, whole_site),
                  .follows_nofollow = values.get(option::follow_nofollow),
                  .files = values.get(option::files)},
        .scope = values.get(option::crawl_scope, is_broad ? Scope::any : Scope::host),
        .sitemaps = values.list(option::sitemap),
        .renders = values.get(option::render),
        .retry_failed = values.get(option::retry_failed),
        .refresh = values.get(option::refresh),
        .is_broad = is_broad,
        .follows_queries = values.get(option::queries, !is_broad),
        .crawls_mirrors = values.get(option::mirrors),
        .purpose = values.get(option::purpose),
        .is_purpose_given = values.has(option::purpose) || values.has(option::forget),
        .selection = selection_in(values)};
    values.read(option::trap_limit, settings.trap_limit);
    settings.selection += fmt::format("broad={}\nqueries={}\nwhole={}\nembeds={}\nnofollow={}\n",
                                      is_broad, settings.follows_queries, whole_site,
                                      settings.takes.embeds, settings.takes.follows_nofollow);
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
