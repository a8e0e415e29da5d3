#include "jobs/watch/sitemap_ledger.hpp"

#include <algorithm>

#include "jobs/watch/copy_columns.hpp"

namespace amble::watch {

SitemapLedger::SitemapLedger(sql::Database& database, SourceId source, bool is_baseline)
    : database_(database), source_(source), is_baseline_(is_baseline) {
    auto rows = database.query("SELECT url, id, parent, was_faulty, owes_baseline, " COPY_COLUMNS
                               " FROM sitemaps WHERE source = ?",
                               source);
    while (rows.next()) {
        std::string url;
        Sitemap sitemap{.copy = stored_copy_at(rows, 5)};
        rows.read(url, sitemap.id, sitemap.parent, sitemap.was_faulty, sitemap.owes_baseline);
        ids_.emplace(std::move(url), sitemap.id);
        sitemaps_.emplace(sitemap.id, std::move(sitemap));
    }
}

SitemapLedger::Sitemap& SitemapLedger::open(const std::string& url, const std::string& parent_url) {
    const Sitemap* parent = parent_url.empty() ? nullptr : &sitemaps_.at(ids_.at(parent_url));
    const auto [place, is_new] = ids_.try_emplace(url);
    if (is_new) {
        const bool owes_baseline = is_baseline_ || (parent && parent->owes_baseline);
        database_.run(
            "INSERT INTO sitemaps (source, url, was_faulty, owes_baseline) VALUES (?, ?, 0, ?)",
            source_, url, owes_baseline);
        place->second = {static_cast<std::uint32_t>(database_.last_row_id())};
        sitemaps_[place->second] = {.id = place->second, .owes_baseline = owes_baseline};
    }
    Sitemap& sitemap = sitemaps_.at(place->second);
    sitemap.parent = parent ? std::optional(parent->id) : std::nullopt;
    return sitemap;
}

void SitemapLedger::record(Sitemap& sitemap, const SitemapFile& file, Time now) {
    if (file.is_wrong_guess()) {
        sitemap.owes_baseline = false;
        return;
    }
    sitemap.outcome = file.fault.empty() ? Outcome::whole : Outcome::faulty;
    if (file.copy) {
        save_copy(database_, "UPDATE sitemaps " SET_COPY_COLUMNS, sitemap.id, *file.copy);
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
        const bool is_faulty = sitemap.outcome == Outcome::faulty;
        has_new_fault_ = has_new_fault_ || (is_faulty && !sitemap.was_faulty);
        database_.run(
            "UPDATE sitemaps SET (parent, was_faulty, owes_baseline) = (?, ?, ?) WHERE id = ?",
            sitemap.parent, is_faulty || is_missing,
            sitemap.owes_baseline && sitemap.outcome != Outcome::whole, id);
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
    return !has_new_fault_ && !is_below_a_fault(sitemaps_.at(id));
}

}  // namespace amble::watch
