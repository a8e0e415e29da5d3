#include "jobs/watch/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "engine/settings/seed_file.hpp"
#include "jobs/watch/options.hpp"

namespace amble::watch {
namespace {

constexpr std::string_view section_label = "under ";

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
class SourcePlan {
public:
    void add(const Start& start) {
        const auto [place, is_new] = places_.try_emplace(source_name(start.url), sources.size());
        if (is_new) {
            sources.push_back({.name = place->first, .start = start});
        }
        if (looks_like_a_sitemap(start.url)) {
            sources[place->second].sitemaps.push_back(start.url);
        } else if (start.url.target() != "/") {
            sources[place->second].typed_pages.push_back(start);
        } else {
            sources[place->second].is_whole = true;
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

void add_shared_sitemap(SourcePlan& plan, const Url& sitemap) {
    Source* source = plan.sources.size() == 1 ? &plan.sources.front() : plan.find(sitemap);
    if (!source) {
        throw Failure(
            bad_input(fmt::format("--sitemap: {} is on none of the sites", sitemap.href()),
                      "give it in its site's [site.\"HOST\"] table"));
    }
    source->sitemaps.push_back(sitemap);
}

}  // namespace

bool Source::looks_for_sitemaps() const {
    return sitemaps.empty() && ((is_whole && pages.empty()) || !sections().empty());
}

std::vector<std::string> Source::sections() const {
    std::vector<std::string> paths;
    for (const Start& page : typed_pages) {
        if (page.url.target().ends_with('/') && (!is_whole || !pages.empty())) {
            paths.push_back(normal_href(page.url.target()));
        }
    }
    return paths;
}

std::string Source::chosen_lists() const {
    std::string text = pages.empty() ? "" : "urls\n";
    for (const Url& sitemap : sitemaps) {
        text += sitemap.href() + "\n";
    }
    for (const std::string& path : sections()) {
        text += fmt::format("{}{}\n", section_label, path);
    }
    if (!typed_pages.empty()) {
        // A sum, since every request's notes hold this text, and the order means nothing.
        std::uint64_t sum = is_whole ? 1 : 0;
        for (const Start& page : typed_pages) {
            sum += hash64(page.url.target());
        }
        text += fmt::format("typed {:x}\n", sum);
    }
    return text + (takes_documents ? "documents\n" : "") + (follows_links ? "links\n" : "");
}

std::vector<std::string> sections_in(std::string_view chosen_lists) {
    std::vector<std::string> paths;
    for (const std::string_view line : split(chosen_lists, "\n")) {
        if (line.starts_with(section_label)) {
            paths.emplace_back(line.substr(section_label.size()));
        }
    }
    return paths;
}

bool is_in_sections(const Url& url, const std::vector<std::string>& sections) {
    if (sections.empty()) {
        return true;
    }
    const std::string target = normal_href(url.target());
    return std::ranges::any_of(sections,
                               [&](const std::string& path) { return target.starts_with(path); });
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
                                 const GivenLists& lists) {
    SourcePlan plan;
    for (const Start& start : starts) {
        plan.add(start);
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
    const auto documents =
        config.per_site([](const Values& site) { return site.get(option::documents); });
    const auto links =
        config.per_site([](const Values& site) { return site.get(option::follow_links); });
    for (Source& source : plan.sources) {
        source.takes_documents = documents.of(source.start.url.host());
        source.follows_links = links.of(source.start.url.host());
        for (const Start& sitemap : own_sitemaps.of(source.start.url.host())) {
            source.sitemaps.push_back(sitemap.url);
        }
    }
    return std::move(plan.sources);
}

}  // namespace amble::watch
