#pragma once

#include <functional>
#include <optional>
#include <string>

#include "engine/store/archives.hpp"
#include "formats/robots/usage_preferences.hpp"

namespace amble {

using PageId = Id<struct PageTag, std::int64_t>;

/// Stands for a URL, however it is escaped. Two of a billion URLs share one in 3% of such crawls.
using UrlKey = Id<struct UrlKeyTag, std::uint64_t>;
UrlKey key_of(std::string_view url);

using BodyId = Id<struct BodyTag>;
using TrapKey = Id<struct TrapTag, std::uint64_t>;

/// What an archive lacks of a URL that was served, other than by being cut. Workspaces store the
/// numbers.
enum class Shortfall {
    none = 0,
    /// A page that is empty until its scripts have run.
    empty_shell = 1,
    /// The browser crashed on it, or it was still busy when its time was up.
    rendering_failed = 2,
    endless_scroll = 3,
    too_many_links = 4,
    /// A kind of file that the crawl does not take, of which only the headers were read.
    dropped = 5,
};

/// What a crawl notes about a page, for its later runs.
struct CrawlNotes {
    std::optional<BodyId> body;
    /// Byte for byte as they came.
    std::string etag;
    std::string last_modified;
    int revisits = 0;
    int changes = 0;
    /// Equal for pages that have one IP address, path and title.
    std::optional<std::uint64_t> likeness;
    /// The trap that it counted against.
    std::optional<TrapKey> trap;
    bool was_rendered = false;
    Shortfall shortfall = Shortfall::none;
    /// The cap on its size, if that is what cut it.
    std::optional<Bytes> cut_at;
};

/// The latest state of a URL that was requested. Empty text is stored as NULL.
struct PageRow {
    /// For a page that no link leads to, such as one that only a sitemap names.
    static constexpr int no_depth = -1;

    /// Set when read.
    PageId id;
    SiteId site;
    std::string url;
    /// A file and not a page. It is no row of `amble export pages`.
    bool is_asset = false;
    /// An asset that a link leads to, as opposed to one that a page embeds.
    bool is_linked = false;
    std::optional<int> status;
    std::string error;
    std::string content_type;
    std::string title;
    bool truncated = false;
    /// Of the body that was kept, decoded.
    std::optional<Bytes> bytes;
    Time fetched_at;
    int depth = 0;
    std::string redirect_to;
    bool bot_check = false;
    bool nofollow = false;
    /// It is to be requested again.
    bool unfinished = false;
    /// Of the response record that holds its body. That may be an earlier one, even for another
    /// URL, if the body was a repeat.
    std::optional<ArchivePlace> place;
    robots::UsagePreferences preferences;
    /// Its owner withholds it from the crawl's `--purpose`, so nothing of it was kept.
    bool withheld = false;
    CrawlNotes notes;

    /// For one of these, a crawl's `depth` counts the files between it and its page.
    bool is_embed() const { return is_asset && !is_linked; }
    /// A start URL, or where one redirects.
    bool is_start() const { return depth == 0 && !is_embed(); }
    bool was_served() const { return status >= 200 && status < 300 && !bot_check; }
};

/// A cluster's rows have no `id`, `site`, `place`, `notes.body` or `notes.likeness`.
extern const sql::Table<PageRow> pages_table;
/// The columns that one answer decides, which `good_copies` has too.
void describe_answer(sql::Columns& column, PageRow& page);

/// Whether it failed in a way that another run may not meet. A missing page did not.
bool may_yet_succeed(const PageRow& page);

/// Adds the row, or replaces the one for its URL and forgets that one's links.
PageId save_page(sql::Database& database, const PageRow& page);
void mark_unfinished(sql::Database& database, UrlKey key);
void set_depth(sql::Database& database, PageId page, int depth);
/// Their links go too.
void delete_pages(sql::Database& database);
bool has_pages(sql::Database& database);
std::optional<PageId> find_page_id(sql::Database& database, UrlKey key);
std::string url_of_page(sql::Connection& database, PageId page);
std::optional<PageRow> find_page(sql::Database& database, UrlKey key);
std::optional<PageRow> find_page(sql::Database& database, PageId id);
/// In the order first saved.
void each_page(sql::Database& database, const std::function<void(const PageRow&)>& visit);

/// `packed` comes from `pack_links`.
void save_links(sql::Database& database, PageId page, std::string_view packed);
/// Empty if the page has none.
std::string load_links(sql::Database& database, PageId page);

void set_shortfall(sql::Database& database, PageId page, Shortfall shortfall);

/// Without a screenshot. An empty `gzipped_html` deletes the page's rendering.
void save_rendering(sql::Database& database, PageId page, std::string_view gzipped_html);
/// The HTML that a browser made of a page, if one did.
std::optional<std::string> load_rendering(sql::Database& database, PageId page);

}  // namespace amble
