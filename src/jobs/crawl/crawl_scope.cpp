#include "jobs/crawl/crawl_scope.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/word_list.hpp"
#include "engine/store/start_rows.hpp"
#include "formats/url/domain.hpp"
#include "formats/url/query.hpp"
#include "formats/url/suffix.hpp"

namespace amble::crawl {
namespace {

std::string_view folder_of(std::string_view path) {
    return path.substr(0, path.rfind('/') + 1);
}

/// For `--scope path`. The folder of "/docs" is the whole site, which cannot be what was meant.
std::string_view section_of(const Url& url) {
    const std::string_view folder = folder_of(url.path());
    return folder == "/" && suffix_of(url).empty() ? url.path() : folder;
}

/// What belongs to one user of a platform: "/bakery", "/~ann/" or "/profile.php?id=7".
std::string profile_of(const Url& url) {
    const std::string_view folder = folder_of(url.path());
    const std::string_view name = split_once(url.path().substr(folder.size()), '.').first;
    const bool is_file = !suffix_of(url).empty();
    if (is_file && is_listed(name, " index default home ")) {
        return std::string(folder);
    }
    return std::string(is_file ? without_tracking(url).target() : url.path());
}

bool lies_under(std::string_view target, std::string_view start) {
    start.remove_suffix(start.ends_with('/') ? 1 : 0);
    return target.starts_with(start) && (target.size() == start.size() ||
                                         std::string_view("/?&").contains(target[start.size()]));
}

}  // namespace

std::string_view host_of_landing(std::string_view landing) {
    return split_once(landing, '/').first;
}

CrawlScope::CrawlScope(Scope scope, sql::Connection& database) : scope_(scope), hosts_(scope) {
    for (const Start& start : load_starts(database)) {
        add_start(start.url);
    }
    for (const std::string& landing : load_landings(database)) {
        add(landing);
    }
}

void CrawlScope::add_start(const Url& start) {
    add(start.host());
    // Only the site can tell whether "/docs/cli" is a page in "/docs/", or a folder itself.
    if (scope_ == Scope::path) {
        const bool is_clear = start.path().ends_with('/') || !suffix_of(start).empty();
        add(fmt::format("{}{}", start.host(), is_clear ? folder_of(start.path()) : start.path()));
    }
}

bool CrawlScope::add(std::string_view landing) {
    const std::string_view host = host_of_landing(landing);
    if (scope_ == Scope::any) {
        return false;
    }
    if (host == landing) {
        const bool is_new = !hosts_.contains(host);
        hosts_.add(host);
        domains_.insert(registrable_domain(host));
        return is_new;
    }
    std::vector<std::string>& paths = paths_[std::string(host)];
    std::string path = normal_href(landing.substr(host.size()));
    const bool is_new = std::ranges::find(paths, path) == paths.end();
    if (is_new) {
        paths.push_back(std::move(path));
    }
    return is_new;
}

bool CrawlScope::is_on_known_domain(std::string_view host) const {
    return scope_ == Scope::any || domains_.contains(registrable_domain(host));
}

std::string CrawlScope::landing_at(const Url& url) const {
    if (scope_ == Scope::any || scope_ == Scope::page) {
        return std::string(url.host());
    }
    std::string path = scope_ == Scope::path ? std::string(section_of(url)) : "/";
    if (!is_on_known_domain(url.host())) {
        path = profile_of(url);
    }
    return fmt::format("{}{}", url.host(), path == "/" && scope_ != Scope::path ? "" : path);
}

bool CrawlScope::contains(const Url& url) const {
    if (scope_ == Scope::page) {
        return false;
    }
    if (scope_ != Scope::path && hosts_.contains(url.host())) {
        return true;
    }
    const auto paths = paths_.empty() ? paths_.end() : paths_.find(url.host());
    if (paths == paths_.end()) {
        return false;
    }
    const std::string target = normal_href(url.target());
    return std::ranges::any_of(paths->second,
                               [&](const std::string& path) { return lies_under(target, path); });
}

}  // namespace amble::crawl
