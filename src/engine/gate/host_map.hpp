#pragma once

#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/hash.hpp"

// Rules that are given for a host, and hold for its subdomains too.
namespace amble {

/// The host that a person means by "Example.com.", "*.example.com" or "https://example.com:8443/",
/// in the form of `Url::host()` and without a final dot.
Result<std::string> parse_named_host(std::string_view text);

/// Whether `host` is `domain` or one of its subdomains. `domain` comes from `parse_named_host`.
bool is_within(std::string_view host, std::string_view domain);

/// Calls `visit` with the values that `map` has for `host` and for each domain above it.
template <class Value, class Visitor>
void each_covering(const StringMap<Value>& map, std::string_view host, Visitor visit) {
    host = host.substr(0, host.find_last_not_of('.') + 1);
    while (!map.empty() && !host.empty()) {
        if (const auto found = map.find(host); found != map.end()) {
            visit(found->second);
        }
        const std::size_t dot = host.find('.');
        host.remove_prefix(dot == std::string_view::npos ? host.size() : dot + 1);
    }
}

}  // namespace amble
