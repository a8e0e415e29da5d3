#pragma once

#include <functional>
#include <unordered_map>

#include "jobs/watch/page_reader.hpp"
#include "jobs/watch/source.hpp"

namespace amble::watch {

/// Makes watched pages of what a source's pages link to, for `--documents` and `--follow-links`.
/// Such a page stays watched until the flag is dropped.
class LinkFinder {
public:
    /// Every visit asks for each linked page, and a calendar has no end.
    static constexpr std::size_t most_pages = 5'000;
    static constexpr std::size_t most_of_one_query = 200;

    using IsOnSite = std::function<bool(const Url&)>;

    /// The references must outlive it.
    LinkFinder(sql::Database& database, const Source& source, SourceId id, const PageFilter& filter,
               const OwnLists& lists, IsOnSite is_on_site);

    /// The page, if it was not watched before and is now.
    std::optional<WatchedId> add(const FoundLink& link);
    bool is_watched(UrlKey key) const;
    /// One of the links that the limits kept out, or empty.
    const std::string& left_out() const { return left_out_; }

private:
    struct Known {
        WatchedId id;
        bool is_listed = false;
    };

    std::optional<SitemapId> list_for(const Url& url) const;
    bool has_room_for(const Url& page);

    sql::Database& database_;
    SourceId source_;
    const PageFilter& filter_;
    OwnLists lists_;
    IsOnSite is_on_site_;
    /// The paths under which links are followed. Empty for all.
    std::vector<std::string> folders_;
    std::unordered_map<UrlKey, Known> known_;
    std::size_t pages_ = 0;
    /// By `family_of`, for pages that have a query.
    StringMap<std::size_t> families_;
    std::string left_out_;
};

}  // namespace amble::watch
