#include "jobs/audit/audit_settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/quantity.hpp"
#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "engine/gate/profiles.hpp"
#include "engine/render/find_browser.hpp"
#include "engine/settings/seed_file.hpp"
#include "formats/url/domain.hpp"
#include "jobs/audit/check_options.hpp"
#include "jobs/audit/lab/lab.hpp"

namespace amble::audit {
namespace {

Result<std::string> read_robots_file(std::string_view path) {
    const auto bytes = read_file(path, megabytes(16));
    auto text = bytes ? plain_text_of(*bytes) : bytes;
    if (bytes && !text) {
        text.error().cause.insert(0, fmt::format("{} ", path));
    }
    return text;
}

std::optional<BrowserSettings> read_browser(const Values& values) {
    if (!values.get(option::no_render)) {
        return BrowserSettings{or_throw(render::find_browser(values.get(option::browser))),
                               values.get(option::mobile), values.get(option::screenshots),
                               values.get(option::measure, usual_sample)};
    }
    for (const Switch* needy : {&option::mobile, &option::screenshots}) {
        if (values.get(*needy) && !values.outranks(option::no_render, *needy)) {
            values.find(*needy)->refuse("this needs the browser",
                                        "leave out --no-render, or give --render");
        }
    }
    if (values.get(option::measure, 0) != 0 &&
        !values.outranks(option::no_render, option::measure)) {
        values.find(option::measure)
            ->refuse("this needs the browser", "leave out --no-render, or give --render");
    }
    return std::nullopt;
}

void read_caps(const Values& values, AuditSettings& settings) {
    values.read(option::max_pages, settings.max_pages);
    if (!settings.max_pages) {
        settings.max_assets = std::nullopt;
    }
    values.read(option::max_assets, settings.max_assets);
}

void check_one_site(const std::vector<Start>& starts) {
    for (const Start& start : starts) {
        if (!are_www_twins(start.url.host(), starts.front().url.host())) {
            throw Failure(bad_input(fmt::format("an audit is of one site, and {} and {} are two",
                                                starts.front().url.host(), start.url.host()),
                                    "audit each by itself"));
        }
    }
}

/// Logs and analytics list a site's pages as paths.
std::string with_whole_urls(std::string_view list, const Start& site) {
    const std::string origin = site.is_bare ? std::string(site.url.authority()) : site.url.origin();
    std::string whole;
    while (!list.empty()) {
        std::string line(trim(take_line(list)));
        const std::size_t first = line.starts_with('"') ? 1 : 0;
        if (line.find('/') == first && line.find("//") != first) {
            line.insert(first, origin);
        }
        whole += line + "\n";
    }
    return whole;
}

/// A line without a scheme has that of the start URL.
std::vector<Url> urls_in(const UrlList& list, const Start& site) {
    std::vector<Url> found;
    found.reserve(list.pages.size());
    for (const Start& page : list.pages) {
        found.push_back(page.is_bare && !site.url.is_https() ? page.candidates().back() : page.url);
    }
    return found;
}

}  // namespace

bool AuditSettings::allows_request(const Url& url) const {
    return std::ranges::any_of(allowed_requests,
                               [&](const Pattern& one) { return one.is_found_in(url.href()); });
}

// People paste a URL or add a port; it is the host that counts.
Result<std::string> parse_asset_host(std::string_view text) {
    if (auto host = parse_host(trim(text)); host && !host->contains('*')) {
        return *host;
    }
    if (const auto start = Start::parse(text)) {
        return std::string(start->url.host());
    }
    return bad_input(fmt::format("{} is not a host", in_quotes(text)),
                     "write one like cdn.example.com");
}

Result<std::optional<std::size_t>> parse_sample_size(std::string_view text) {
    const std::string word = lowercase(trim(text));
    if (word == "all") {
        return std::nullopt;
    }
    if (const auto count = parse_unsigned(word == "none" ? "0" : word)) {
        return *count;
    }
    return bad_input(fmt::format("{} is not a number of pages", in_quotes(text)),
                     "write one like 20, or all, or none");
}

std::vector<Profile> profiles(const amble::Config& config) {
    using amble::profiles::site;
    const Policy policy = amble::profiles::audit(!config.general().get(option::no_render));
    return {{.name = "audit",
             .named = policy,
             .others = site,
             .label = "Like a visitor: a few requests at once"},
            own_profile(policy, site)};
}

Reach read_reach(const Values& values) {
    AuditSettings caps;
    read_caps(values, caps);
    return {.max_pages = caps.max_pages,
            .max_assets = caps.max_assets,
            .has_list = values.find(option::urls) != nullptr,
            .has_redirect_map = values.find(option::redirects) != nullptr,
            .renders = !values.get(option::no_render),
            .external = values.get(option::external),
            .allows_requests = values.find(option::allow_request) != nullptr,
            .replaces_robots = values.find(option::robots_file) != nullptr};
}

UrlList read_url_list(const amble::Config& config) {
    const Value* file = config.general().find(option::urls);
    if (!file) {
        return {};
    }
    std::string bytes = file->read_file();
    const std::string name = file->file_name();
    if (const Value* start = config.general().find(option::start)) {
        bytes = with_whole_urls(or_throw(text_of_list(bytes, name)), start->parse(Start::parse));
    }
    Seeds seeds = or_throw(parse_seeds(bytes, name));
    return {std::move(seeds.starts), file->text, std::move(seeds.warnings)};
}

RedirectMap read_redirect_map(const Values& values) {
    const Value* file = values.find(option::redirects);
    return file ? or_throw(parse_redirect_map(file->read_file(), file->file_name()))
                : RedirectMap();
}

AuditSettings read_audit_settings(const amble::Settings& common, const UrlList& list) {
    check_one_site(common.starts);
    const Start& start = common.starts.front();
    const Values values = common.config.for_site(std::string(start.url.host()));
    AuditSettings settings{
        .listed = urls_in(list, start),
        .redirects = read_redirect_map(values),
        .segments = values.list(option::segment),
        .asset_hosts = values.list(option::asset_host),
        .external = values.get(option::external),
        .refresh = values.get(option::refresh),
        .allowed_requests = values.list(option::allow_request),
        .only_new = values.get(option::only_new),
        .checks = read_check_settings(values, common.sites.of(start.url.host()).identity.name),
    };
    read_caps(values, settings);
    if (const Value* file = values.find(option::robots_file)) {
        settings.robots_file = file->parse(read_robots_file);
    }
    if (settings.only_new) {
        settings.fail_on = Severity::error;
    }
    values.read(option::fail_on, settings.fail_on);
    settings.browser = read_browser(values);
    return settings;
}

}  // namespace amble::audit
