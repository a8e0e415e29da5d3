#include "net/cookie_jars.hpp"

#include <algorithm>

#include "url/domain.hpp"

namespace amble {
namespace {

constexpr std::size_t most_cookies = 100;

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
    const auto jar = jars_.find(registrable_domain(host));
    return jar == jars_.end() ? Cookies{} : jar->second;
}

void CookieJars::update(std::string_view host, const Cookies& before, const Cookies& after) {
    Cookies& jar = jars_[registrable_domain(host)];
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
