#include "engine/gate/host_map.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "engine/gate/policy.hpp"
#include "formats/url/domain.hpp"
#include "formats/url/url.hpp"

namespace amble {
namespace {

constexpr std::size_t longest_host_name = 253;

/// The URL Standard accepts "a,b", "*" and "a..b", but here they can only be typing mistakes.
bool is_plausible_host(std::string_view host) {
    const auto is_usual = [](char c) { return is_alnum(c) || c == '-' || c == '_' || c == '.'; };
    return host.starts_with('[') ||
           (std::ranges::all_of(host, is_usual) && std::ranges::any_of(host, is_alnum) &&
            !host.starts_with('.') && !host.contains("..") && host.size() <= longest_host_name);
}

}  // namespace

Result<std::string> parse_named_host(std::string_view text) {
    std::string_view name = trim(text);
    if (name.starts_with("*.") || name.starts_with('.')) {
        name.remove_prefix(name.find('.') + 1);
    }
    std::string host = parse_host(name).value_or("");
    if (host.empty()) {
        const auto url =
            Url::parse(name.contains("://") ? std::string(name) : fmt::format("http://{}", name));
        if (url && (url->target() != "/" || name.contains('@'))) {
            return bad_input(fmt::format("{} is more than a host", in_quotes(text)),
                             fmt::format("for the whole site, write {}", url->host()));
        }
        host = url && !name.starts_with('/') ? url->host() : "";
    }
    // "5" would be the address 0.0.0.5, and is far more likely an argument out of place.
    if (!is_plausible_host(host) || std::ranges::all_of(name, is_digit)) {
        return bad_input(fmt::format("{} is not a host", in_quotes(text)),
                         "write a name like example.com, or an IP address");
    }
    return host.substr(0, host.find_last_not_of('.') + 1);
}

bool is_within(std::string_view host, std::string_view domain) {
    host = host.substr(0, host.find_last_not_of('.') + 1);
    return host.ends_with(domain) &&
           (host.size() == domain.size() || host[host.size() - domain.size() - 1] == '.');
}

std::string site_name(SiteUnit unit, std::string_view host) {
    if (unit == SiteUnit::registrable_domain) {
        return registrable_domain(host);
    }
    // "example.com." is the same server as "example.com".
    return std::string(host.substr(0, host.find_last_not_of('.') + 1));
}

}  // namespace amble
