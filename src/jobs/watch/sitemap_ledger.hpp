#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "engine/loop/sitemap_walk.hpp"
#include "jobs/watch/ids.hpp"
#include "jobs/watch/own_lists.hpp"

namespace amble::watch {

struct SitemapRow {
    SitemapId id;
    SourceId source;
    /// For a list of our own, as `OwnLists::url_of` has it.
    std::string url;
    std::optional<SitemapId> parent;
    bool was_faulty = false;
    /// It has not been read whole since the baseline, so its pages are not reported as added.
    bool owes_baseline = false;
    std::optional<StoredCopy> copy;
};

/// A cluster's rows have no `id`, `source`, `parent` or `copy`.
extern const sql::Table<SitemapRow> sitemaps_table;
std::vector<SitemapRow> load_sitemaps(sql::Database& database, SourceId source);
/// Adds the row if its id is 0, and otherwise replaces it.
SitemapId save_sitemap(sql::Database& database, const SitemapRow& sitemap);

/// A source's sitemaps from visit to visit, and so whether a page's absence means anything.
class SitemapLedger {
public:
    enum class Outcome { not_named, whole, faulty, own_list };

    struct Sitemap : SitemapRow {
        /// In this visit.
        Outcome outcome = Outcome::not_named;
        /// A feed or a news sitemap, which lists only the latest pages.
        bool is_window = false;
    };

    SitemapLedger(sql::Database& database, SourceId source, bool is_baseline);

    /// Adds it if it is new. The reference lasts as long as the ledger.
    Sitemap& open(const std::string& url, const std::string& parent_url);
    SitemapId open_own(Origin origin);
    void record(Sitemap& sitemap, const SitemapFile& file, Time now);

    /// Ends the listing. `was_guessing`: robots.txt named no sitemap.
    void close(bool was_guessing);
    bool has_whole_sitemap() const;
    /// After `close`: whether one that was read before is missing, with none in its place.
    bool has_lost_sitemap() const { return has_lost_sitemap_; }
    bool has_ever_had_sitemap() const;
    /// Whether a page that it lists no more has merely given way to newer ones.
    bool is_window(SitemapId id) const { return sitemaps_.at(id).is_window; }
    /// Whether it is a list of our own that holds linked pages, in use or not.
    bool is_of_links(SitemapId id) const;
    /// After `close`: whether a page that this sitemap listed, and none lists now, was removed.
    bool is_absence_certain(SitemapId id) const;

private:
    bool is_below_a_fault(const Sitemap& sitemap) const;

    sql::Database& database_;
    SourceId source_;
    bool is_baseline_;
    std::unordered_map<SitemapId, Sitemap> sitemaps_;
    /// By the normal form of their URLs.
    StringMap<SitemapId> ids_;
    bool has_lost_sitemap_ = false;
    bool has_new_fault_ = false;
};

}  // namespace amble::watch
