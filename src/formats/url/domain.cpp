#include "formats/url/domain.hpp"

#include <libpsl.h>

#include <utility>

#include "base/text.hpp"
#include "formats/url/host.hpp"
#include "formats/url/ip_address.hpp"

namespace amble {

std::string registrable_domain(std::string_view host) {
    if (is_ip_address(host)) {
        return std::string(host);
    }
    // Otherwise stray dots would turn one domain into many, each paced separately.
    while (host.size() > 1 && host.ends_with('.')) {
        host.remove_suffix(1);
    }
    while (host.size() > 1 && host.starts_with('.')) {
        host.remove_prefix(1);
    }
    std::string name(host);
    if (const char* domain = psl_registrable_domain(psl_builtin(), name.c_str())) {
        name.erase(0, static_cast<std::size_t>(domain - name.c_str()));
    }
    return name;
}

bool is_ip_address(std::string_view host) {
    return host.starts_with('[') || ends_in_a_number(host);
}

bool are_www_twins(std::string_view a, std::string_view b) {
    if (a.size() < b.size()) {
        std::swap(a, b);
    }
    return a == b || (a.starts_with("www.") && a.substr(4) == b);
}

std::optional<std::string> parse_host(std::string_view text) {
    text = trim(text);
    const bool is_bare_ipv6 = text.contains(':') && !text.starts_with('[');
    std::string host;
    if (is_bare_ipv6 ? append_ipv6(host, text) : append_host(host, text)) {
        return host;
    }
    return std::nullopt;
}

}  // namespace amble
