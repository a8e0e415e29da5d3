#include "jobs/watch/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "engine/settings/seed_file.hpp"
#include "jobs/watch/options.hpp"

namespace amble::watch {
namespace {

Start site_of(Start start) {
    start.url = start.url.resolve("/").value();
    return start;
}

bool looks_like_a_sitemap(const Url& url) {
    constexpr auto endings = std::to_array<std::string_view>(
        {".xml", ".gz", ".txt", ".rss", ".atom", "/feed", "/feed/", "/rss", "/rss/"});
    const std::string path = lowercase(url.path());
    return path != "/robots.txt" &&
           std::ranges::any_of(endings, [&](auto ending) { return path.ends_with(ending); });
}

/// Sources in the order first named.
class Plan {
public:
    void add(const Start& start, std::vector<std::string>& warnings) {
        const auto [place, is_new] = places_.try_emplace(source_name(start.url), sources.size());
        if (is_new) {
            sources.push_back({.name = place->first, .start = start});
        }
        if (looks_like_a_sitemap(start.url)) {
            sources[place->second].sitemaps.push_back(start.url);
        } else if (start.url.target() != "/") {
            warnings.push_back(fmt::format(
                "all of {} is watched, not just {}; narrow it with --include-url or --urls",
                place->first, start.url.target()));
        }
    }

    /// The source with the URL's host and port, or failing that with its host.
    Source* find(const Url& url) {
        if (const auto place = places_.find(source_name(url)); place != places_.end()) {
            return &sources[place->second];
        }
        const auto found = std::ranges::find(
            sources, url.host(), [](const Source& source) { return source.start.url.host(); });
        return found == sources.end() ? nullptr : &*found;
    }

    std::vector<Source> sources;

private:
    StringMap<std::size_t> places_;
};

void add_shared_sitemap(Plan& plan, const Url& sitemap) {
    Source* source = plan.sources.size() == 1 ? &plan.sources.front() : plan.find(sitemap);
    if (!source) {
        throw Failure(
            bad_input(fmt::format("--sitemap: {} is on none of the sites", sitemap.href()),
                      "give it in its site's [site.\"HOST\"] table"));
    }
    source->sitemaps.push_back(sitemap);
}

}  // namespace

std::string Source::chosen_lists() const {
    std::string text = pages.empty() ? "" : "urls\n";
    for (const Url& sitemap : sitemaps) {
        text += sitemap.href() + "\n";
    }
    return text;
}

std::string source_name(const Url& url) {
    const std::string_view authority = url.authority();
    return std::string(authority.substr(authority.starts_with("www.") ? 4 : 0));
}

GivenLists GivenLists::read(const Values& values) {
    GivenLists lists{.sitemaps = values.list(option::sitemap)};
    for (Start& sitemap : lists.sitemaps) {
        sitemap.is_named = true;
    }
    if (const Value* file = values.find(option::urls)) {
        Seeds seeds = or_throw(parse_seeds(file->read_file(), file->file_name()));
        lists.pages = std::move(seeds.starts);
        lists.pages_file = file->text;
        lists.warnings = std::move(seeds.warnings);
    }
    return lists;
}

std::vector<Start> GivenLists::implied_starts(const Values& values) const {
    std::vector<Start> starts;
    if (!values.find(option::start) && !values.find(option::seeds)) {
        std::ranges::transform(sitemaps, std::back_inserter(starts), site_of);
    }
    StringSet hosts;
    for (const Start& page : pages) {
        if (hosts.emplace(page.url.host()).second) {
            starts.push_back(site_of(page));
        }
    }
    return starts;
}

std::vector<Source> plan_sources(const Config& config, const std::vector<Start>& starts,
                                 const GivenLists& lists, std::vector<std::string>& warnings) {
    Plan plan;
    for (const Start& start : starts) {
        plan.add(start, warnings);
    }
    for (const Start& sitemap : lists.sitemaps) {
        add_shared_sitemap(plan, sitemap.url);
    }
    for (const Start& page : lists.pages) {
        plan.find(page.url)->pages.push_back(page);
    }
    PerSite<std::vector<Start>> own_sitemaps;
    for (const std::string& host : config.hosts()) {
        own_sitemaps.by_host[host] = config.only_site(host).list(option::sitemap);
    }
    for (Source& source : plan.sources) {
        for (const Start& sitemap : own_sitemaps.of(source.start.url.host())) {
            source.sitemaps.push_back(sitemap.url);
        }
    }
    return std::move(plan.sources);
}

}  // namespace amble::watch
