#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/settings/redirect_map.hpp"
#include "engine/settings/settings.hpp"
#include "jobs/audit/options.hpp"

namespace amble::audit {

struct BrowserSettings {
    Path program;
    bool mobile = false;
    bool screenshots = false;
    /// How many pages the lab measures. Nothing for all.
    std::optional<std::size_t> sample;
};

/// What only an audit has, checked and typed.
struct AuditSettings {
    std::optional<std::uint64_t> max_pages = 500;
    std::optional<std::uint64_t> max_assets = 1000;
    /// `--urls`. If there are any, they are the only pages.
    std::vector<Url> listed;
    RedirectMap redirects;
    std::vector<Segment> segments;
    std::vector<std::string> asset_hosts;
    bool external = false;
    bool refresh = false;
    /// Nothing with `--no-render`.
    std::optional<BrowserSettings> browser;
    std::vector<Pattern> allowed_requests;
    /// The text of `--robots-file`.
    std::optional<std::string> robots_file;
    std::optional<Severity> fail_on;
    bool only_new = false;
    Settings checks;

    bool allows_request(const Url& url) const;
};

/// How far an audit goes, as far as that can be told without its files or a browser.
struct Reach {
    std::optional<std::uint64_t> max_pages;
    std::optional<std::uint64_t> max_assets;
    bool has_list = false;
    bool has_redirect_map = false;
    bool renders = false;
    bool external = false;
    bool allows_requests = false;
    bool replaces_robots = false;
};

/// The pages of `--urls`.
struct UrlList {
    std::vector<Start> pages;
    Path file;
    /// For lines that were skipped.
    std::vector<std::string> warnings;
};

// These throw `Failure` for a bad value.

std::vector<Profile> profiles(const amble::Config& config);
Reach read_reach(const Values& values);
UrlList read_url_list(const amble::Config& config);
RedirectMap read_redirect_map(const Values& values);
AuditSettings read_audit_settings(const amble::Settings& common, const UrlList& list);

}  // namespace amble::audit
