#include "engine/gate/policy.hpp"

#include "formats/url/domain.hpp"

namespace amble {

std::string site_name(SiteUnit unit, std::string_view host) {
    if (unit == SiteUnit::registrable_domain) {
        return registrable_domain(host);
    }
    // "example.com." is the same server as "example.com".
    return std::string(host.substr(0, host.find_last_not_of('.') + 1));
}

}  // namespace amble
