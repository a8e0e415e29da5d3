#include "jobs/audit/audit_settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "engine/gate/profiles.hpp"
#include "engine/render/find_browser.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/parsers.hpp"
#include "engine/settings/seed_file.hpp"
#include "formats/url/domain.hpp"
#include "jobs/audit/check_options.hpp"

namespace amble::audit {
namespace {

constexpr Option urls{"urls", "FILE", "Audit only these pages, one a line; - is stdin",
                      Option::path};
constexpr Option max_assets{"max-assets", "N", "Most images, scripts and other files [1,000]"};
constexpr Option asset_host{"asset-host", "HOST", "A host of the site's files; repeatable",
                            Option::repeatable};
constexpr Option external{"external", "", "Also check links to other sites"};
constexpr Option refresh{"refresh", "", "Start afresh, and use nothing that an earlier run stored"};
constexpr Option robots_file{"robots-file", "FILE", "Try other rules on a staging site",
                             Option::path};

constexpr Option no_render{"no-render", "", "Judge the HTML as it is served, without a browser"};
constexpr Option browser{"browser", "PROGRAM", "The Chromium to use [the one on PATH]"};
constexpr Option mobile{"mobile", "", "Render on a phone's screen"};
constexpr Option screenshots{"screenshots", "", "Keep a picture of each page"};
constexpr Option allow_request{"allow-request", "RE",
                               "Send a page's matching beacons, forms and the like; repeatable",
                               Option::repeatable};

constexpr Option fail_on{"fail-on", "error|warning", "Exit with 1 if a finding is this grave"};
constexpr Option only_new{"only-new", "", "Fail only on what is new since the last audit"};

/// People paste a URL or add a port; it is the host that counts.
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

Result<std::string> read_robots_file(std::string_view path) {
    const auto bytes = read_file(path, megabytes(16));
    auto text = bytes ? plain_text_of(*bytes) : bytes;
    if (bytes && !text) {
        text.error().cause.insert(0, fmt::format("{} ", path));
    }
    return text;
}

std::optional<BrowserSettings> read_browser(const Values& values) {
    if (!values.is_on(no_render)) {
        const Value* given = values.find(browser);
        return BrowserSettings{or_throw(render::find_browser(given ? given->text : "")),
                               values.is_on(mobile), values.is_on(screenshots)};
    }
    for (const Option* option : {&mobile, &screenshots}) {
        if (values.is_on(*option) && !values.outranks(no_render, *option)) {
            values.find(*option)->refuse("this needs the browser", "leave out --no-render");
        }
    }
    return std::nullopt;
}

void read_caps(const Values& values, AuditSettings& settings) {
    values.read_limit(option::max_pages, settings.max_pages, parse_count);
    if (!settings.max_pages) {
        settings.max_assets = std::nullopt;
    }
    values.read_limit(max_assets, settings.max_assets, parse_count);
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

OptionGroups options() {
    OptionGroups groups{
        {"Audit", {&urls, &max_assets, &asset_host, &external, &refresh, &robots_file}},
        {"Rendering", {&no_render, &browser, &mobile, &screenshots, &allow_request}},
        {"Checks", {&fail_on, &only_new}},
    };
    std::ranges::copy(check_options(), std::back_inserter(groups.back().options));
    std::ranges::copy(option::common(), std::back_inserter(groups));
    return groups;
}

std::vector<Profile> profiles(const amble::Config& config) {
    using amble::profiles::site;
    const Policy policy = amble::profiles::audit(!config.general().is_on(no_render));
    return {{"audit", policy, site}, {"own", amble::profiles::own(policy), site}};
}

Reach read_reach(const Values& values) {
    AuditSettings caps;
    read_caps(values, caps);
    return {.max_pages = caps.max_pages,
            .max_assets = caps.max_assets,
            .has_list = values.find(urls) != nullptr,
            .renders = !values.is_on(no_render),
            .external = values.is_on(external),
            .allows_requests = values.find(allow_request) != nullptr,
            .replaces_robots = values.find(robots_file) != nullptr};
}

UrlList read_url_list(const amble::Config& config) {
    const Value* file = config.general().find(urls);
    if (!file) {
        return {};
    }
    std::string bytes = file->parse([](std::string_view path) { return read_file(path); });
    const std::string name = file->text == "-" ? "stdin" : file->text;
    if (const Value* start = config.general().find(option::start)) {
        bytes = with_whole_urls(or_throw(text_of_list(bytes, name)), start->parse(Start::parse));
    }
    Seeds seeds = or_throw(parse_seeds(bytes, name));
    return {std::move(seeds.starts), file->text, std::move(seeds.warnings)};
}

AuditSettings read_audit_settings(const amble::Config& config, const amble::Settings& common,
                                  const UrlList& list) {
    check_one_site(common.starts);
    const Start& start = common.starts.front();
    const Values values = config.for_site(std::string(start.url.host()));
    AuditSettings settings{
        .listed = urls_in(list, start),
        .asset_hosts = values.list(asset_host, parse_asset_host),
        .external = values.is_on(external),
        .refresh = values.is_on(refresh),
        .allowed_requests = values.list(allow_request, Pattern::parse),
        .only_new = values.is_on(only_new),
        .checks = read_check_settings(values, common.sites.of(start.url.host()).identity.name),
    };
    read_caps(values, settings);
    values.read(robots_file, settings.robots_file, read_robots_file);
    if (settings.only_new) {
        settings.fail_on = Severity::error;
    }
    values.read_limit(fail_on, settings.fail_on, parse_severity);
    settings.browser = read_browser(values);
    return settings;
}

}  // namespace amble::audit
