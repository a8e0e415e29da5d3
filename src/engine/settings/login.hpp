#pragma once

#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "engine/net/cookie.hpp"

namespace amble {

/// Reads a cookies.txt. The error repeats nothing that the file holds.
Result<Cookies> parse_cookie_file(std::string_view contents);

/// Whether a cookie looks like one without which the user is logged out.
bool is_session_cookie(const Cookie& cookie);

/// One site's cookies from `--cookies`, kept up to date as the site renews them.
class Login {
public:
    explicit Login(const Cookies& from_file);

    const Cookies& cookies() const { return cookies_; }
    /// Whether a cookie of this name is renewed here. The choice of a language or a currency is
    /// not, since one page would make it for all the others.
    bool owns(std::string_view name) const { return names_.contains(name); }

    /// Applies the changes to its own cookies, and takes them out of `changes`. Returns the name of
    /// a session cookie that the site has ended, if there is one.
    std::string renew(CookieChanges& changes);
    /// Overwrites the cookies' values from `start` on, such as a token that a script has copied to
    /// a header. The length stays.
    void mask(std::string& text, std::size_t start) const;

private:
    Cookies from_file_;
    Cookies cookies_;
    StringSet names_;
};

}  // namespace amble
