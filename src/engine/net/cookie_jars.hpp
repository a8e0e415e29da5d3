#pragma once

#include <string>
#include <vector>

#include "base/hash.hpp"

namespace amble {

/// Lines of a Netscape cookie file, as libcurl reads and writes them.
using Cookies = std::vector<std::string>;

/// Each registrable domain's cookies, in memory, for one run. libcurl parses and matches them;
/// they are kept apart here so that a request never scans other sites' cookies.
class CookieJars {
public:
    Cookies for_host(std::string_view host) const;

    /// Applies what one response changed. Others may have changed the jar since `before`.
    void update(std::string_view host, const Cookies& before, const Cookies& after);

private:
    /// When `jars_` is full it becomes `older_`, so that among very many sites those that have not
    /// set a cookie for longest lose theirs.
    StringMap<Cookies> jars_;
    StringMap<Cookies> older_;
};

}  // namespace amble
