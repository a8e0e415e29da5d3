#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/hash.hpp"
#include "base/sql_table.hpp"
#include "engine/settings/host_scope.hpp"
#include "formats/url/url.hpp"

namespace amble::crawl {

/// Which URLs are the crawl's own, so that their links are followed.
///
/// It grows by *landings*: a host, or a host and the start of a path, such as "example.com/docs/".
/// They are text, since a workspace keeps them and a cluster's workers share them.
class CrawlScope {
public:
    /// With the starts and the landings that the database has.
    CrawlScope(Scope scope, sql::Connection& database);

    /// Adds what the start stands for, as far as that is known before it is fetched.
    void add_start(const Url& start);
    /// False if it was known.
    bool add(std::string_view landing);
    /// What comes into the scope if a start URL, or its redirects, end at `url`.
    std::string landing_at(const Url& url) const;

    bool contains(const Url& url) const;
    /// Whether it shares a registrable domain with a start, or with a whole host that one led to.
    bool is_on_known_domain(std::string_view host) const;

private:
    Scope scope_;
    HostScope hosts_;
    /// Of the whole hosts that were added, whatever the scope.
    StringSet domains_;
    /// By host, in their normal forms.
    StringMap<std::vector<std::string>> paths_;
};

std::string_view host_of_landing(std::string_view landing);

}  // namespace amble::crawl
