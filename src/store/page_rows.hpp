#pragma once

#include <functional>
#include <optional>
#include <string>

#include "store/archives.hpp"

namespace amble {

using PageId = Id<struct PageTag, std::int64_t>;

/// Stands for a URL in its normal form. Two of a billion URLs share one in 3% of such crawls.
using UrlKey = Id<struct UrlKeyTag, std::uint64_t>;
UrlKey key_of(std::string_view url);

/// The latest state of a URL that was requested. Empty text is stored as NULL.
struct PageRow {
    /// For a page that no link leads to, such as one that only a sitemap names.
    static constexpr int no_depth = -1;

    /// Set when read.
    PageId id;
    SiteId site;
    std::string url;
    /// Something that a page embeds. It is no row of `amble export pages`.
    bool is_asset = false;
    std::optional<int> status;
    std::string error;
    std::string content_type;
    std::string title;
    bool truncated = false;
    Time fetched_at;
    int depth = 0;
    std::string redirect_to;
    bool bot_check = false;
    bool nofollow = false;
    /// It is to be requested again.
    bool unfinished = false;
    std::optional<ArchivePlace> place;
};

/// Adds the row, or replaces the one for its URL and forgets that one's links.
PageId save_page(sql::Database& database, const PageRow& page);
void mark_unfinished(sql::Database& database, UrlKey key);
std::optional<PageRow> find_page(sql::Database& database, UrlKey key);
/// In the order first saved.
void each_page(sql::Database& database, const std::function<void(const PageRow&)>& visit);

/// `packed` comes from `pack_links`.
void save_links(sql::Database& database, PageId page, std::string_view packed);
/// Empty if the page has none.
std::string load_links(sql::Database& database, PageId page);

/// The HTML that a browser made of an audited page, if one did.
std::optional<std::string> load_rendering(sql::Database& database, PageId page);

}  // namespace amble
