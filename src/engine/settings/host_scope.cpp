#include "engine/settings/host_scope.hpp"

#include "formats/url/domain.hpp"

namespace amble {

void HostScope::add(std::string_view host) {
    if (scope_ != Scope::any) {
        hosts_.emplace(host);
    }
    if (scope_ == Scope::domain) {
        domains_.insert(registrable_domain(host));
    }
}

bool HostScope::contains(std::string_view host) const {
    return scope_ == Scope::any || hosts_.contains(host) ||
           (scope_ == Scope::domain && domains_.contains(registrable_domain(host)));
}

}  // namespace amble
