#pragma once

#include <string_view>

#include "base/hash.hpp"
#include "engine/net/cookie.hpp"

namespace amble {

/// Each registrable domain's cookies, in memory, for one run. libcurl parses and matches them;
/// they are kept apart here so that a request never scans other sites' cookies.
class CookieJars {
public:
    Cookies for_host(std::string_view host) const;
    void update(std::string_view host, const CookieChanges& changes);

private:
    /// When `jars_` is full it becomes `older_`, so that among very many sites those that have not
    /// set a cookie for longest lose theirs.
    StringMap<Cookies> jars_;
    StringMap<Cookies> older_;
};

}  // namespace amble
