#include "results/dead_links/dead_links.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "base/natural_order.hpp"
#include "engine/loop/request.hpp"
#include "engine/store/host_notes.hpp"
#include "engine/store/packed_links.hpp"
#include "engine/store/page_queries.hpp"
#include "formats/url/query.hpp"

namespace amble {
namespace {

/// Visits each URL's latest state, whether a job or a recheck found it.
void each_latest_state(
    sql::Connection& database,
    const std::function<void(const PageRow&, const std::string& redirect_to)>& visit) {
    std::unordered_map<UrlKey, PageRow> rechecked;
    for (PageRow& row : load_rechecks(database)) {
        // As an asset is, a URL that only a recheck knows is listed only if something links to it.
        row.is_asset = true;
        rechecked.emplace(key_of(row.url), row);
    }
    each_page_state(database, [&](const PageRow& page, const std::string& redirect_to) {
        auto later = rechecked.extract(key_of(page.url));
        if (later && later.mapped().fetched_at > page.fetched_at) {
            later.mapped().is_asset = page.is_embed();
            visit(later.mapped(), later.mapped().redirect_to);
        } else {
            visit(page, redirect_to);
        }
    });
    for (const auto& [key, row] : rechecked) {
        visit(row, row.redirect_to);
    }
}

/// Without those that have answered since.
StringMap<Time> hosts_still_missing(sql::Connection& database) {
    StringMap<Time> missing = load_missing_hosts(database);
    if (!missing.empty()) {
        each_latest_state(
            database, [&missing](const PageRow& page, const std::string& /*redirect_to*/) {
                const auto host = missing.find(host_in(page.url));
                if (host != missing.end() && page.status && page.fetched_at > host->second) {
                    missing.erase(host);
                }
            });
    }
    return missing;
}

class DeadLinkFinder {
public:
    DeadLinkFinder(sql::Connection& database, UrlFilter url_filter)
        : database_(database),
          url_filter_(std::move(url_filter)),
          missing_(hosts_still_missing(database)) {}

    std::vector<DeadLink> find() {
        each_latest_state(database_, std::bind_front(&DeadLinkFinder::note_state, this));
        for (const auto& [from, target] : doubtful_redirects_) {
            note_redirect(from, as_requested(target));
        }
        if (!dead_.empty() || !missing_.empty()) {
            each_linking_page(database_, std::bind_front(&DeadLinkFinder::note_links, this));
        }
        std::vector<DeadLink> links;
        for (auto& [key, entry] : dead_) {
            if ((entry.is_a_page || !entry.link.linked_from.empty()) &&
                url_filter_.passes_url(entry.link.url)) {
                if (database_.is_cluster()) {
                    std::ranges::sort(entry.link.via);
                }
                links.push_back(std::move(entry.link));
            }
        }
        std::ranges::sort(links, [](const DeadLink& a, const DeadLink& b) {
            return a.linked_from.size() == b.linked_from.size()
                       ? compare_naturally(a.url, b.url) < 0
                       : a.linked_from.size() > b.linked_from.size();
        });
        return links;
    }

    /// A cluster gives its pages in no order, so they are put in the order fetched.
    std::vector<std::string> urls_that_link(const DeadLink& link) const {
        std::vector<std::pair<Time, std::string>> pages;
        pages.reserve(link.linked_from.size());
        for (const PageId page : link.linked_from) {
            pages.push_back(database_.is_cluster()
                                ? cluster_pages_.at(static_cast<std::size_t>(page.value))
                                : std::pair(Time(), url_of_page(database_, page)));
        }
        if (database_.is_cluster()) {
            std::ranges::sort(pages);
        }
        const auto urls = std::views::values(pages);
        return {urls.begin(), urls.end()};
    }

private:
    struct Entry {
        DeadLink link;
        bool is_a_page = false;
    };

    /// True if the URL's host is missing.
    bool note_if_hostless(const std::string& url) {
        const auto host = missing_.empty() ? missing_.end() : missing_.find(host_in(url));
        if (host != missing_.end()) {
            dead_.try_emplace(key_of(url), Entry{{.url = url, .checked_at = host->second}});
        }
        return host != missing_.end();
    }

    /// A crawl drops tracking parameters from where a redirect points.
    std::string as_requested(const std::string& target) const {
        const auto url = Url::parse(target);
        const std::string plain = url ? without_tracking(*url).href() : target;
        return plain == target || find_page_at(database_, target) ? target : plain;
    }

    void note_redirect(UrlKey from, const std::string& target) {
        redirects_.emplace(from, key_of(target));
        note_if_hostless(target);
    }

    void note_state(const PageRow& page, const std::string& redirect_to) {
        if (note_if_hostless(page.url)) {
            return;
        }
        if (says_gone(page.status, page.bot_check)) {
            dead_[key_of(page.url)] = {{page.url, page.status, page.fetched_at}, !page.is_embed()};
        } else if (redirect_to.contains('?') || redirect_to.contains(';')) {
            doubtful_redirects_.emplace_back(key_of(page.url), redirect_to);
        } else if (!redirect_to.empty()) {
            note_redirect(key_of(page.url), redirect_to);
        }
    }

    /// Null unless the URL is dead, or redirects to one that is.
    DeadLink* end_of(UrlKey key) {
        for (std::size_t hops = 0; hops <= most_redirects; ++hops) {
            if (const auto entry = dead_.find(key); entry != dead_.end()) {
                return &entry->second.link;
            }
            const auto next = redirects_.find(key);
            if (next == redirects_.end()) {
                break;
            }
            key = next->second;
        }
        return nullptr;
    }

    void note_links(const LinkingPage& from) {
        if (from.packed.empty() || !url_filter_.passes_url(from.url)) {
            return;
        }
        const PageId page = database_.is_cluster() ? PageId{std::ssize(cluster_pages_)} : from.id;
        bool has_dead_link = false;
        for (const std::string& target : unpack_links(from.packed).targets) {
            note_if_hostless(target);
            DeadLink* link = end_of(key_of(target));
            if (!link || !url_filter_.passes_url(target)) {
                continue;
            }
            has_dead_link = true;
            if (link->linked_from.empty() || link->linked_from.back() != page) {
                link->linked_from.push_back(page);
            }
            if (key_of(target) != key_of(link->url) &&
                listed_as_via_.insert(key_of(target)).second) {
                link->via.push_back(target);
            }
        }
        if (has_dead_link && database_.is_cluster()) {
            cluster_pages_.emplace_back(from.fetched_at, from.url);
        }
    }

    sql::Connection& database_;
    UrlFilter url_filter_;
    StringMap<Time> missing_;
    std::unordered_map<UrlKey, Entry> dead_;
    std::unordered_map<UrlKey, UrlKey> redirects_;
    /// Their targets may have been requested without tracking parameters.
    std::vector<std::pair<UrlKey, std::string>> doubtful_redirects_;
    std::unordered_set<UrlKey> listed_as_via_;
    /// A cluster's pages have no ids, so those with a dead link are numbered here.
    std::vector<std::pair<Time, std::string>> cluster_pages_;
};

void write_dead_links(const std::vector<DeadLink>& links, RowWriter& writer,
                      const std::function<std::vector<std::string>(const DeadLink&)>& urls_of) {
    writer.begin({"url", "status", "linked_from", "error", "checked_at", "via"});
    for (const DeadLink& link : links) {
        const std::string error = link.status ? "" : link.cause();
        writer.write({link.url, number(link.status), urls_of(link), text_or_null(error),
                      link.checked_at, link.via});
    }
}

}  // namespace

std::string DeadLink::cause() const {
    return status ? std::to_string(*status) : "no such host";
}

std::vector<DeadLink> find_dead_links(Workspace& workspace, const UrlFilter& url_filter) {
    return DeadLinkFinder(workspace.database(), url_filter).find();
}

std::vector<std::string> linking_urls(Workspace& workspace, const DeadLink& link,
                                      std::size_t most) {
    std::vector<std::string> urls;
    for (std::size_t at = 0; at < std::min(most, link.linked_from.size()); ++at) {
        urls.push_back(url_of_page(workspace.database(), link.linked_from[at]));
    }
    return urls;
}

void export_dead_links(Workspace& workspace, const std::vector<DeadLink>& links,
                       RowWriter& writer) {
    write_dead_links(links, writer,
                     [&](const DeadLink& link) { return linking_urls(workspace, link); });
}

void export_dead_links(sql::Connection& database, RowWriter& writer) {
    DeadLinkFinder finder(database, {});
    write_dead_links(finder.find(), writer,
                     std::bind_front(&DeadLinkFinder::urls_that_link, &finder));
}

}  // namespace amble
