#include "engine/net/cookie_jars.hpp"

#include <utility>

#include "formats/url/domain.hpp"

namespace amble {
namespace {

constexpr std::size_t most_jars = 50'000;

}  // namespace

Cookies CookieJars::for_host(std::string_view host) const {
    if (jars_.empty()) {
        return {};
    }
    const std::string domain = registrable_domain(host);
    for (const auto* jars : {&jars_, &older_}) {
        if (const auto jar = jars->find(domain); jar != jars->end()) {
            return jar->second;
        }
    }
    return {};
}

void CookieJars::update(std::string_view host, const CookieChanges& changes) {
    if (jars_.size() >= most_jars) {
        older_ = std::exchange(jars_, {});
    }
    const std::string domain = registrable_domain(host);
    jars_.insert(older_.extract(domain));
    changes.apply_to(jars_[domain]);
}

}  // namespace amble
