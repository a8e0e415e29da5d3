#include "results/dead_links/dead_links.hpp"

#include <algorithm>
#include <unordered_map>

#include "engine/loop/task.hpp"
#include "engine/store/packed_links.hpp"
#include "formats/url/query.hpp"

namespace amble {
namespace {

/// Visits each URL's latest state, whether a job or a recheck found it.
void each_latest_state(LinkedPages& pages, const LinkedPages::StateVisitor& visit) {
    std::unordered_map<UrlKey, PageRow> rechecked;
    for (PageRow& row : pages.rechecks()) {
        // As an asset is, a URL that only a recheck knows is listed only if something links to it.
        row.is_asset = true;
        rechecked.emplace(key_of(row.url), row);
    }
    pages.each_state([&](const PageRow& page, const std::string& redirect_to) {
        auto later = rechecked.extract(key_of(page.url));
        if (later && later.mapped().fetched_at > page.fetched_at) {
            later.mapped().is_asset = page.is_asset;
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
StringMap<Time> hosts_still_missing(LinkedPages& pages) {
    StringMap<Time> missing = pages.missing_hosts();
    if (!missing.empty()) {
        each_latest_state(
            pages, [&missing](const PageRow& page, const std::string& /*redirect_to*/) {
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
    DeadLinkFinder(LinkedPages& pages, const UrlFilter& url_filter)
        : pages_(pages), url_filter_(url_filter), missing_(hosts_still_missing(pages)) {}

    std::vector<DeadLink> find() {
        each_latest_state(pages_, std::bind_front(&DeadLinkFinder::note_state, this));
        for (const auto& [from, target] : doubtful_redirects_) {
            note_redirect(from, as_requested(target));
        }
        if (!dead_.empty() || !missing_.empty()) {
            pages_.each_with_links(std::bind_front(&DeadLinkFinder::note_links, this));
        }
        std::vector<DeadLink> links;
        for (auto& [key, entry] : dead_) {
            if ((entry.is_a_page || !entry.link.linked_from.empty()) &&
                url_filter_.passes_url(entry.link.url)) {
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
        const auto url = Url::parse(target);
        const std::string plain = url ? without_tracking(*url).href() : target;
        return plain == target || pages_.has_page(target) ? target : plain;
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
            dead_[key_of(page.url)] = {{page.url, page.status, page.fetched_at}, !page.is_asset};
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

    bool note_links(PageId page, std::string_view url, std::string_view packed) {
        if (packed.empty() || !url_filter_.passes_url(url)) {
            return false;
        }
        bool has_dead_link = false;
        for (const std::string& target : unpack_links(packed).targets) {
            note_if_hostless(target);
            DeadLink* link = end_of(key_of(target));
            if (!link || !url_filter_.passes_url(target)) {
                continue;
            }
            has_dead_link = true;
            if (link->linked_from.empty() || link->linked_from.back() != page) {
                link->linked_from.push_back(page);
            }
            if (target != link->url && listed_as_via_.insert(key_of(target)).second) {
                link->via.push_back(target);
            }
        }
        return has_dead_link;
    }

    LinkedPages& pages_;
    const UrlFilter& url_filter_;
    StringMap<Time> missing_;
    std::unordered_map<UrlKey, Entry> dead_;
    std::unordered_map<UrlKey, UrlKey> redirects_;
    /// Their targets may have been requested without tracking parameters.
    std::vector<std::pair<UrlKey, std::string>> doubtful_redirects_;
    std::unordered_set<UrlKey> listed_as_via_;
};

std::vector<std::string> urls_that_link(LinkedPages& pages, const DeadLink& link,
                                        std::size_t most) {
    std::vector<std::string> urls;
    for (std::size_t at = 0; at < std::min(most, link.linked_from.size()); ++at) {
        urls.push_back(pages.url_of(link.linked_from[at]));
    }
    return urls;
}

}  // namespace

std::string DeadLink::cause() const {
    return status ? std::to_string(*status) : "no such host";
}

std::vector<DeadLink> find_dead_links(Workspace& workspace, const UrlFilter& url_filter) {
    WorkspacePages pages(workspace.database());
    return DeadLinkFinder(pages, url_filter).find();
}

std::vector<DeadLink> find_dead_links(LinkedPages& pages) {
    return DeadLinkFinder(pages, {}).find();
}

std::vector<std::string> linking_urls(Workspace& workspace, const DeadLink& link,
                                      std::size_t most) {
    WorkspacePages pages(workspace.database());
    return urls_that_link(pages, link, most);
}

void export_dead_links(Workspace& workspace, const std::vector<DeadLink>& links,
                       RowWriter& writer) {
    WorkspacePages pages(workspace.database());
    export_dead_links(pages, links, writer);
}

void export_dead_links(LinkedPages& pages, const std::vector<DeadLink>& links, RowWriter& writer) {
    writer.begin({"url", "status", "linked_from", "error", "checked_at", "via"});
    for (const DeadLink& link : links) {
        const std::string error = link.status ? "" : link.cause();
        writer.write({link.url, number(link.status), urls_that_link(pages, link, SIZE_MAX),
                      text_or_null(error), link.checked_at, link.via});
    }
}

}  // namespace amble
