#include "dead_links/dead_links.hpp"

#include <algorithm>
#include <unordered_map>

#include "engine/task.hpp"
#include "store/good_copies.hpp"
#include "store/host_notes.hpp"
#include "store/packed_links.hpp"
#include "traps/query.hpp"

namespace amble {
namespace {

/// Visits each URL's latest state, whether a job or a recheck found it.
void each_latest_state(sql::Database& database, const std::function<void(const PageRow&)>& visit) {
    std::unordered_map<UrlKey, PageRow> rechecked;
    auto rows =
        database.query("SELECT url, status, bot_check, redirect_to, checked_at FROM rechecks");
    // As an asset is, a URL that only a recheck knows is listed only if something links to it.
    for (PageRow row{.is_asset = true}; rows.next();) {
        rows.read(row.url, row.status, row.bot_check, row.redirect_to, row.fetched_at);
        rechecked.emplace(key_of(row.url), row);
    }
    each_page(database, [&](const PageRow& page) {
        auto later = rechecked.extract(key_of(page.url));
        if (later && later.mapped().fetched_at > page.fetched_at) {
            later.mapped().is_asset = page.is_asset;
            visit(later.mapped());
        } else {
            visit(page);
        }
    });
    for (const auto& [key, row] : rechecked) {
        visit(row);
    }
}

/// Without those that have answered since.
StringMap<Time> hosts_still_missing(sql::Database& database) {
    StringMap<Time> missing = load_missing_hosts(database);
    if (!missing.empty()) {
        each_latest_state(database, [&missing](const PageRow& page) {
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
    DeadLinkFinder(sql::Database& database, const Sieve& sieve)
        : database_(database), sieve_(sieve), missing_(hosts_still_missing(database)) {}

    std::vector<DeadLink> find() {
        each_latest_state(database_, [this](const PageRow& page) { note_state(page); });
        if (!dead_.empty() || !missing_.empty()) {
            each_page(database_, [this](const PageRow& page) { note_links(page); });
        }
        std::vector<DeadLink> links;
        for (auto& [key, entry] : dead_) {
            if ((entry.is_a_page || !entry.link.linked_from.empty()) &&
                sieve_.passes_url(entry.link.url)) {
                links.push_back(std::move(entry.link));
            }
        }
        std::ranges::sort(links, [](const DeadLink& a, const DeadLink& b) {
            return a.linked_from.size() == b.linked_from.size()
                       ? a.url < b.url
                       : a.linked_from.size() > b.linked_from.size();
        });
        return links;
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
        const auto url =
            target.contains('?') || target.contains(';') ? Url::parse(target) : std::nullopt;
        return url && !find_page(database_, key_of(target)) ? traps::without_tracking(*url).href()
                                                            : target;
    }

    void note_state(const PageRow& page) {
        if (note_if_hostless(page.url)) {
            return;
        }
        if (says_gone(page.status, page.bot_check)) {
            dead_[key_of(page.url)] = {{page.url, page.status, page.fetched_at}, !page.is_asset};
        } else if (const PageRow copy = best_copy(database_, page); !copy.redirect_to.empty()) {
            const std::string target = as_requested(copy.redirect_to);
            redirects_.emplace(key_of(page.url), key_of(target));
            note_if_hostless(target);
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

    void note_links(const PageRow& page) {
        const std::string packed = load_links(database_, page.id);
        if (packed.empty() || !sieve_.passes_url(page.url)) {
            return;
        }
        for (const std::string& target : unpack_links(packed).targets) {
            note_if_hostless(target);
            DeadLink* link = end_of(key_of(target));
            if (!link || !sieve_.passes_url(target)) {
                continue;
            }
            if (link->linked_from.empty() || link->linked_from.back() != page.id) {
                link->linked_from.push_back(page.id);
            }
            if (target != link->url && listed_as_via_.insert(key_of(target)).second) {
                link->via.push_back(target);
            }
        }
    }

    sql::Database& database_;
    const Sieve& sieve_;
    StringMap<Time> missing_;
    std::unordered_map<UrlKey, Entry> dead_;
    std::unordered_map<UrlKey, UrlKey> redirects_;
    std::unordered_set<UrlKey> listed_as_via_;
};

}  // namespace

std::string DeadLink::cause() const {
    return status ? std::to_string(*status) : "no such host";
}

std::vector<DeadLink> find_dead_links(Workspace& workspace, const Sieve& sieve) {
    return DeadLinkFinder(workspace.database(), sieve).find();
}

std::vector<std::string> linking_urls(Workspace& workspace, const DeadLink& link,
                                      std::size_t most) {
    std::vector<std::string> urls;
    for (std::size_t at = 0; at < std::min(most, link.linked_from.size()); ++at) {
        urls.push_back(workspace.database().value<std::string>("SELECT url FROM pages WHERE id = ?",
                                                               link.linked_from[at]));
    }
    return urls;
}

void export_dead_links(Workspace& workspace, const std::vector<DeadLink>& links,
                       RowWriter& writer) {
    writer.begin({"url", "status", "linked_from", "error", "checked_at", "via"});
    for (const DeadLink& link : links) {
        const std::string error = link.status ? "" : link.cause();
        writer.write({link.url, number(link.status), linking_urls(workspace, link),
                      text_or_null(error), link.checked_at, link.via});
    }
}

}  // namespace amble
