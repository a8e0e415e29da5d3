#pragma once

#include "engine/store/listing.hpp"
#include "engine/store/page_rows.hpp"
#include "engine/store/site_keys.hpp"

// Questions about `pages` and their links, for a workspace or a cluster. A cluster gives rows in no
// order unless one is stated, which spares it a sort of all its pages.
namespace amble {

/// A page, and for a cluster where the copy that counts is archived. Empty where none is.
struct LocatedPage {
    PageRow page;
    std::string machine;
    std::string folder;
    std::string file;
    std::optional<Bytes> offset;
    std::optional<Bytes> size;
};

/// The pages, or else the assets.
void each_located_page(sql::Connection& database, bool assets,
                       const std::function<void(const LocatedPage&)>& visit);
std::optional<PageRow> find_page_at(sql::Connection& database, std::string_view url);
/// For a cluster: the page's good copy if it has one, and otherwise the page.
std::optional<LocatedPage> locate_best_copy(sql::Connection& database, std::string_view url);

/// With where the page redirects. That is where its good copy does, if it has one.
void each_page_state(sql::Connection& database,
                     const std::function<void(const PageRow&, const std::string&)>& visit);

enum class PageChoice { pages, failed_pages, documents };

/// Those whose URL or title matches. A workspace gives them by URL, unless it has more than
/// `ListRequest::most_searched`; then, as in a cluster, they are in the order fetched.
ListedRows<PageRow> list_pages(sql::Connection& database, const ListRequest& listing,
                               PageChoice choice);
/// Pages whose latest request got an error status, or no answer.
std::uint64_t count_failed_pages(sql::Database& database);
/// Assets aside.
std::uint64_t count_pages(sql::Connection& database);
bool has_pages_of(sql::Connection& database, std::string_view site);
/// By their targets, the pages that redirect to a URL which holds `text`. A cluster looks only at
/// `sites`, if given.
StringMap<std::string> load_redirectors(sql::Connection& database, std::string_view text,
                                        const std::optional<SiteKeys>& sites);

/// For a site as `find_queued` gives it.
void each_page_url_of(sql::Connection& database, SiteKey site,
                      const std::function<void(std::string_view)>& visit);

/// The latest answer that `amble recheck` had for each URL.
extern const sql::Table<PageRow> rechecks_table;
std::vector<PageRow> load_rechecks(sql::Connection& database);

struct LinkingPage {
    /// Only a workspace has it.
    PageId id;
    std::string_view url;
    Time fetched_at;
    bool nofollow = false;
    /// As `pack_links` gave them.
    std::string_view packed;
};

void each_linking_page(sql::Connection& database,
                       const std::function<void(const LinkingPage&)>& visit);
/// Stops, and gives true, when `test` does. A cluster goes through `sites` in the order fetched,
/// and then through the others.
bool search_linking_pages(sql::Connection& database, const SiteKeys& sites,
                          const std::function<bool(const LinkingPage&)>& test);
/// Empty if the page has none.
std::string load_links_at(sql::Connection& database, std::string_view url);
Bytes size_of_links(sql::Database& database);

}  // namespace amble
