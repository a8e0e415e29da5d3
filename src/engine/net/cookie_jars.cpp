#include "engine/net/cookie_jars.hpp"

#include <algorithm>
#include <utility>

#include "formats/url/domain.hpp"

namespace amble {
namespace {

constexpr std::size_t most_cookies = 100;
constexpr std::size_t most_jars = 50'000;

/// A cookie's domain, path and name: the first, third and sixth of its fields.
std::string identity_of(std::string_view line) {
    if (constexpr std::string_view mark = "#HttpOnly_"; line.starts_with(mark)) {
        line.remove_prefix(mark.size());
    }
    std::string identity;
    int field = 0;
    for (const char c : line) {
        field += c == '\t' ? 1 : 0;
        if (field == 0 || field == 2 || field == 5) {
            identity += c;
        }
    }
    return identity;
}

bool holds(const Cookies& cookies, const std::string& line) {
    return std::ranges::find(cookies, line) != cookies.end();
}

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

void CookieJars::update(std::string_view host, const Cookies& before, const Cookies& after) {
    if (jars_.size() >= most_jars) {
        older_ = std::exchange(jars_, {});
    }
    const std::string domain = registrable_domain(host);
    jars_.insert(older_.extract(domain));
    Cookies& jar = jars_[domain];
    std::erase_if(jar,
                  [&](const auto& line) { return holds(before, line) && !holds(after, line); });
    for (const std::string& line : after) {
        if (holds(before, line)) {
            continue;
        }
        const std::string identity = identity_of(line);
        std::erase_if(jar, [&](const std::string& old) { return identity_of(old) == identity; });
        jar.push_back(line);
        if (jar.size() > most_cookies) {
            jar.erase(jar.begin());
        }
    }
}

}  // namespace amble
