#include <fmt/format.h>

#include <algorithm>

#include "formats/url/domain.hpp"
#include "formats/url/suffix.hpp"
#include "jobs/audit/checks/examine.hpp"

// Which URLs are the site's own, and which of them an audit wants.
namespace amble::audit {
namespace {

Purpose purpose_of(const Url& target, ReferenceKind kind, Purpose holder, const SiteScope& scope) {
    const bool on_page_host = scope.has_page_host(target.host());
    if (kind == ReferenceKind::redirect && holder == Purpose::probe) {
        return Purpose::probe;
    }
    if (!on_page_host && !scope.has_asset_host(target.host())) {
        return Purpose::outside;
    }
    const bool is_file = kind == ReferenceKind::redirect
                             ? holder == Purpose::file
                             : kind > ReferenceKind::frame || has_non_page_suffix(target);
    if (is_file) {
        return Purpose::file;
    }
    return on_page_host ? Purpose::page : Purpose::outside;
}

}  // namespace

bool SiteScope::has_page_host(std::string_view host) const {
    const auto is_its_domain = [host](const std::string& domain) {
        return host.contains(domain) && registrable_domain(host) == domain;
    };
    return is_everywhere || std::ranges::find(hosts, host) != hosts.end() ||
           std::ranges::any_of(domains, is_its_domain);
}

bool SiteScope::has_asset_host(std::string_view host) const {
    return std::ranges::find(asset_hosts, host) != asset_hosts.end();
}

bool is_loopback_host(std::string_view host) {
    if (host.ends_with('.')) {
        host.remove_suffix(1);
    }
    return host == "localhost" || host.ends_with(".localhost") || host == "[::1]" ||
           host == "0.0.0.0" || (host.starts_with("127.") && is_ip_address(host)) ||
           (host.starts_with("[::ffff:7f") && host.find(':', 8) == 12);
}

std::vector<Wanted> wanted_by(const Examined& examined, const SiteScope& scope) {
    const bool is_public = !is_loopback_host(examined.url.host());
    std::vector<bool> is_taken(examined.targets.size());
    std::vector<Wanted> wanted;
    for (const FoundReference& reference : examined.references) {
        const Url& target = examined.targets[reference.target];
        if (is_taken[reference.target] || reference.kind == ReferenceKind::data ||
            target.normalized() == examined.url || (is_public && is_loopback_host(target.host()))) {
            continue;
        }
        is_taken[reference.target] = true;
        wanted.push_back({target,
                          purpose_of(target, reference.kind, examined.answer.purpose, scope),
                          reference.kind});
    }
    return wanted;
}

std::vector<Url> home_variants(const Url& start) {
    const std::string_view host = start.host();
    if (is_loopback_host(host) || is_ip_address(host)) {
        return {};
    }
    std::vector<std::string> hosts{std::string(host)};
    if (host.starts_with("www.")) {
        hosts.emplace_back(host.substr(4));
    } else if (registrable_domain(host) == host) {
        hosts.push_back(fmt::format("www.{}", host));
    }
    const std::string port(start.authority().substr(host.size()));
    std::vector<Url> variants;
    for (const std::string& each : hosts) {
        for (const std::string_view scheme : {"https", "http"}) {
            const auto variant = Url::parse(fmt::format("{}://{}{}/", scheme, each, port));
            // An explicit port serves only one scheme.
            if (variant && variant->origin() != start.origin() &&
                (port.empty() || variant->is_https() == start.is_https())) {
                variants.push_back(*variant);
            }
        }
    }
    return variants;
}

Url made_up_url(const Url& home) {
    // Many sites add or drop a final slash by a redirect, and few do so after a suffix.
    return home.resolve("amble-checks-that-this-page-is-missing.html").value_or(home);
}

}  // namespace amble::audit
