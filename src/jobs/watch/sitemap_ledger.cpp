#include "jobs/watch/sitemap_ledger.hpp"

#include <algorithm>

#include "jobs/watch/copy_columns.hpp"

namespace amble::watch {

const sql::Table<SitemapRow> sitemaps_table("sitemaps", [](sql::Columns& column, SitemapRow& row) {
    column("url", row.url);
    column("was_faulty", row.was_faulty);
    column("owes_baseline", row.owes_baseline);
    if (!column.in_cluster()) {
        column.read_only("id", row.id);
        column("source", row.source);
        column("parent", row.parent);
        column.group(row.copy, describe_copy);
    }
});

std::vector<SitemapRow> load_sitemaps(sql::Database& database, SourceId source) {
    return sitemaps_table.all(database, "SELECT {columns} FROM sitemaps WHERE source = $1", source);
}

SitemapId save_sitemap(sql::Database& database, const SitemapRow& sitemap) {
    sitemaps_table.write(
        database,
        "INSERT OR REPLACE INTO sitemaps (id, {columns}) VALUES (nullif($1, 0), {values})", sitemap,
        sitemap.id);
    return sql::from_integer<SitemapId>(database.last_row_id());
}

SitemapLedger::SitemapLedger(sql::Database& database, SourceId source, bool is_baseline)
    : database_(database), source_(source), is_baseline_(is_baseline) {
    for (const SitemapRow& row : load_sitemaps(database, source)) {
        ids_.emplace(normal_href(row.url), row.id);
        sitemaps_.emplace(row.id, Sitemap{row});
    }
}

SitemapLedger::Sitemap& SitemapLedger::open(const std::string& url, const std::string& parent_url) {
    const Sitemap* parent =
        parent_url.empty() ? nullptr : &sitemaps_.at(ids_.at(normal_href(parent_url)));
    const auto [place, is_new] = ids_.try_emplace(normal_href(url));
    if (is_new) {
        SitemapRow row{.source = source_,
                       .url = url,
                       .owes_baseline = is_baseline_ || (parent && parent->owes_baseline)};
        place->second = row.id = save_sitemap(database_, row);
        sitemaps_[row.id] = {row};
    }
    Sitemap& sitemap = sitemaps_.at(place->second);
    sitemap.parent = parent ? std::optional(parent->id) : std::nullopt;
    return sitemap;
}

SitemapId SitemapLedger::open_own(Origin origin) {
    Sitemap& list = open(std::string(OwnLists::url_of(origin)), "");
    list.outcome = Outcome::own_list;
    return list.id;
}

bool SitemapLedger::is_of_links(SitemapId id) const {
    const std::string& url = sitemaps_.at(id).url;
    return url == OwnLists::url_of(Origin::linked_page) ||
           url == OwnLists::url_of(Origin::linked_document);
}

bool SitemapLedger::has_ever_had_sitemap() const {
    return std::ranges::any_of(sitemaps_,
                               [](const auto& entry) { return entry.second.copy.has_value(); });
}

void SitemapLedger::record(Sitemap& sitemap, const SitemapFile& file, Time now) {
    if (file.is_wrong_guess()) {
        sitemap.owes_baseline = false;
        return;
    }
    sitemap.outcome = file.fault.empty() ? Outcome::whole : Outcome::faulty;
    sitemap.is_window = sitemap.is_window || file.summary.kind == sitemap::Kind::rss ||
                        file.summary.kind == sitemap::Kind::atom;
    if (file.copy) {
        static const sql::Table<StoredCopy> copies("sitemaps", describe_copy);
        copies.write(database_, "UPDATE sitemaps SET ({columns}) = ({values}) WHERE id = $1",
                     *file.copy, sitemap.id);
    }
    if (file.status == 304 && sitemap.copy) {
        note_revisit(database_, *sitemap.copy, now);
    }
}

bool SitemapLedger::has_whole_sitemap() const {
    return std::ranges::any_of(
        sitemaps_, [](const auto& entry) { return entry.second.outcome == Outcome::whole; });
}

void SitemapLedger::close(bool was_guessing) {
    const bool found_one = has_whole_sitemap();
    for (auto& [id, sitemap] : sitemaps_) {
        // A robots.txt without its Sitemap lines, or a 404, may be a passing fault. If a second
        // visit finds the same, and another sitemap stands in its place, the old one is gone.
        const bool is_missing = sitemap.outcome == Outcome::not_named && !sitemap.parent &&
                                sitemap.copy && was_guessing;
        if (is_missing && (!found_one || !sitemap.was_faulty)) {
            sitemap.outcome = Outcome::faulty;
        }
        has_lost_sitemap_ = has_lost_sitemap_ || (is_missing && !found_one);
        const bool is_faulty = sitemap.outcome == Outcome::faulty;
        has_new_fault_ = has_new_fault_ || (is_faulty && !sitemap.was_faulty);
        database_.run(
            "UPDATE sitemaps SET (parent, was_faulty, owes_baseline) = (?, ?, ?) WHERE id = ?",
            sitemap.parent, is_faulty || is_missing,
            sitemap.owes_baseline && (is_faulty || sitemap.outcome == Outcome::not_named), id);
    }
    has_new_fault_ = has_new_fault_ || !found_one;
}

bool SitemapLedger::is_below_a_fault(const Sitemap& sitemap) const {
    const Sitemap* at = &sitemap;
    for (int level = 0;
         at->outcome == Outcome::not_named && at->parent && level <= SitemapWalk::most_levels;
         ++level) {
        at = &sitemaps_.at(*at->parent);
    }
    return at->outcome == Outcome::faulty;
}

bool SitemapLedger::is_absence_certain(SitemapId id) const {
    // Pages shift between a site's numbered sitemaps, so the page may be in the one that broke.
    // That holds up the others' removals for one visit, not for as long as it stays broken.
    const Sitemap& sitemap = sitemaps_.at(id);
    return sitemap.outcome == Outcome::own_list || (!has_new_fault_ && !is_below_a_fault(sitemap));
}

}  // namespace amble::watch
