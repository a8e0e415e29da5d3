#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "engine/store/page_rows.hpp"
#include "formats/url/url.hpp"
#include "jobs/watch/digest/digest.hpp"
#include "jobs/watch/ids.hpp"

namespace amble::watch {

/// One mention of a page in a sitemap.
struct SitemapListing {
    /// As it was written.
    std::string url;
    std::optional<Time> date;
    SitemapId sitemap;
    /// If the page is new to us, that is no news.
    bool is_quiet = false;
    /// The URL filter leaves it out.
    bool is_excluded = false;
    /// By the user. It is asked for at every visit, whatever date a sitemap gives it.
    bool is_named = false;
};

/// Holds a source's pages against what its sitemaps list now, in 48 bytes a page. A page that is
/// listed as before costs no write.
class PageList {
public:
    PageList(sql::Database& database, SourceId source);

    /// Touches no database, so it may run on a worker thread.
    void note(SitemapListing mention);
    /// Writes the pages that are new since the last call.
    void save_new();
    /// Once all sitemaps are read: writes new dates, and the pages that have come back.
    /// The `documents` stay, even where a sitemap mentions one that the URL filter leaves out.
    void save_changed(std::optional<SitemapId> documents = {});
    /// The pages that were listed before, and that no sitemap has mentioned.
    void each_unmentioned(const std::function<void(WatchedId, SitemapId)>& visit) const;
    void unlist(WatchedId page);

private:
    struct Entry {
        UrlKey key;
        WatchedId id;
        /// `Time::min()` stands for no date, and sitemap 0 for none.
        Time stored_date;
        Time date = Time::min();
        SitemapId stored_sitemap;
        SitemapId sitemap;
        bool is_quiet = false;
        bool is_excluded = false;
        bool is_named = false;
    };

    Entry* find(UrlKey key);
    void save(const Entry& page);

    sql::Database& database_;
    SourceId source_;
    std::optional<SitemapId> kept_list_;
    /// Sorted by key.
    std::vector<Entry> known_;
    std::unordered_map<UrlKey, Entry> new_;
    std::vector<std::pair<Entry*, std::string>> unsaved_;
};

}  // namespace amble::watch
