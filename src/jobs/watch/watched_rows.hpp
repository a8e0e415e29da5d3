#pragma once

#include <optional>
#include <string>

#include "base/hash.hpp"
#include "engine/loop/stored_copy.hpp"
#include "jobs/watch/digest/digest.hpp"
#include "jobs/watch/ids.hpp"

namespace amble::watch {

/// Workspaces store the numbers.
enum class PageState {
    /// Listed from the start, and not yet read: its first reading is no news.
    in_baseline = 0,
    /// Listed later, and not yet read: its first reading is an `added`.
    unannounced = 1,
    present = 2,
    gone = 3,
};

/// Why a page could not be watched, or not all of it.
struct Trouble {
    ProblemKind kind;
    std::string detail;

    bool operator==(const Trouble&) const = default;
};

/// A stand-in that stays for this many visits is the page now.
constexpr int most_stand_in_visits = 3;

/// What decides whether a page is due.
struct Standing {
    WatchedId id;
    UrlKey key;
    std::optional<Time> listed_date;
    /// `listed_date` as it was at `read_at`.
    std::optional<Time> read_date;
    /// Of its last answer that counted, a 304 or 404 too.
    std::optional<Time> read_at;
    PageState state = PageState::in_baseline;
    std::optional<VisitId> tried_visit;
    std::optional<VisitId> news_visit;
    std::optional<Trouble> trouble;
    /// Its last reading was already the one more look for a page read during the day of its date.
    bool was_looked_at_again = false;
    /// For how many visits in a row one stand-in has come. It stays at `most_stand_in_visits`
    /// while the copy is that stand-in.
    int stand_in_visits = 0;
    /// Only read, and not from a cluster.
    std::optional<SitemapId> sitemap;

    bool awaits_its_page() const {
        return stand_in_visits > 0 && stand_in_visits < most_stand_in_visits;
    }
    /// Whether its date is a bare day, and it was last read before that day was over. A later edit
    /// would then leave the date as it is.
    bool was_read_on_its_day() const;
};

struct WatchedPage : Standing {
    SourceId source;
    std::string url;
    std::string title;
    std::string moved_to;
    /// Where a temporary redirect led for the first time at the last visit.
    std::string detour;
    /// Its last good response, which the next is compared with.
    std::optional<StoredCopy> copy;
    /// The `StandIn::likeness` that `stand_in_visits` counts.
    std::uint64_t stand_in = 0;
    /// What a browser made of `copy`, gzipped, or empty.
    std::string rendering;
};

/// It does not write the column `sitemap`. A cluster's rows have no `id`, `source` or `copy`.
extern const sql::Table<WatchedPage> watched_table;

std::optional<WatchedId> find_watched(sql::Database& database, std::string_view url);
WatchedPage load_watched(sql::Database& database, WatchedId id);
/// Writes all that a request for the page can change.
void save_watched(sql::Database& database, const WatchedPage& page);
/// The source's pages that are listed now.
void each_standing(sql::Database& database, SourceId source,
                   const std::function<void(const Standing&)>& visit);

/// The pages of all sources that are listed now.
void each_listed_url(sql::Database& database,
                     const std::function<void(std::string_view url, bool has_date)>& visit);
/// By their URLs, the sitemap that lists each page whose URL holds `text`.
StringMap<std::string> load_listing_sitemaps(sql::Connection& database, std::string_view text);
/// Why the page could not be watched, or empty.
std::string load_trouble(sql::Connection& database, std::string_view url);

/// A page's first response, or one that read differently from the one before.
struct Version {
    VisitId visit;
    Time fetched_at;
    std::string title;
    bool truncated = false;
    ArchivePlace place;
    /// As in `WatchedPage`.
    std::string rendering;
};

/// Oldest first.
std::vector<Version> load_versions(sql::Database& database, WatchedId page);
/// Makes the page's copy its latest version.
void add_version(sql::Database& database, VisitId visit, const WatchedPage& page);

}  // namespace amble::watch
