#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace amble {

struct Cookie {
    /// In lower case, without a leading dot.
    std::string domain;
    bool covers_subdomains = false;
    std::string path = "/";
    bool is_secure = false;
    bool is_http_only = false;
    /// In seconds since 1970, or 0 if it lasts for the session.
    std::int64_t expires = 0;
    std::string name;
    std::string value;

    /// Reads a line of a Netscape cookie file, which libcurl and browsers' add-ons write.
    static std::optional<Cookie> parse(std::string_view line);
    std::string line() const;

    bool is_for(std::string_view host) const;
    bool has_expired(Time now) const;
    /// Whether one would replace the other in a browser.
    bool has_place_of(const Cookie& other) const {
        return name == other.name && domain == other.domain && path == other.path;
    }

    bool operator==(const Cookie&) const = default;
};

using Cookies = std::vector<Cookie>;

/// What one response did to the cookies that its request had.
struct CookieChanges {
    Cookies set;
    Cookies removed;

    static CookieChanges between(const Cookies& before, const Cookies& after);

    bool empty() const { return set.empty() && removed.empty(); }
    /// Other responses may have changed `cookies` meanwhile. Past a limit, the oldest are dropped.
    void apply_to(Cookies& cookies) const;
};

/// Of "name=value", which may go on as the value of a Set-Cookie header does.
std::string_view cookie_name(std::string_view text);

}  // namespace amble
