#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "engine/loop/log.hpp"
#include "engine/loop/reply.hpp"
#include "engine/net/cookie_jars.hpp"
#include "engine/settings/settings.hpp"

namespace amble {

/// What one page's redirects have gathered so far.
struct RedirectChain {
    /// Normalised, the latest last.
    std::vector<std::string> urls;
    /// Empty in a job that keeps its cookies.
    Cookies cookies;
    bool has_lost_login = false;
};

/// Chooses each request's cookies: the user's login, and the jar's or else its own chain's. It
/// keeps the login out of the archives, and warns when the login seems to have ended.
class CookieKeeper {
public:
    /// The arguments must outlive it.
    CookieKeeper(const Settings& settings, Log& log);

    /// Warns of `--cookies` that have expired, or are for other hosts.
    void check_logins(Time now);

    /// For a new request: the chain of the redirect that led to it, or else a fresh one.
    RedirectChain take_chain(const Request& request);
    void add_cookies(const Request& request, const RedirectChain& chain, HttpRequest& http) const;
    /// Call it before the reply is archived.
    void take_cookies(const Request& request, RedirectChain& chain, Reply& reply);
    /// Call it once the reply is classified.
    void conclude(const Request& request, RedirectChain& chain, Reply& reply);

    const std::vector<std::string>& warnings() const { return warnings_; }

private:
    /// Null unless the request carries one.
    Login* login_for(const Request& request) const;
    /// Empty if the reply gives none.
    std::string sign_of_logout(const Request& request, const Reply& reply, const Login& login);
    void warn(const Login& login, std::string_view host, std::string_view sign);

    struct Suspicion {
        /// Pages in a row that were refused, or that asked for a password.
        int closed_pages = 0;
        bool was_told = false;
    };

    const Settings& settings_;
    Log& log_;
    bool keeps_cookies_;
    CookieJars jars_;
    /// By the URL that each goes on to, since a job may follow a redirect through its own queue.
    StringMap<RedirectChain> open_chains_;
    std::unordered_map<const Login*, Suspicion> suspicions_;
    std::vector<std::string> warnings_;
};

}  // namespace amble
