#include "jobs/watch/page_list.hpp"

#include <algorithm>

#include "jobs/watch/watched_rows.hpp"

namespace amble::watch {
namespace {

constexpr SitemapId no_sitemap{};

std::optional<Time> or_null(Time date) {
    return date == Time::min() ? std::nullopt : std::optional(date);
}

PageState state_on_listing(bool is_quiet) {
    return is_quiet ? PageState::in_baseline : PageState::unannounced;
}

}  // namespace

PageList::PageList(sql::Database& database, SourceId source)
    : database_(database), source_(source) {
    known_.reserve(
        database.value<std::size_t>("SELECT count(*) FROM watched WHERE source = ?", source));
    auto rows = database.query("SELECT key, id, sitemap, listed_date FROM watched WHERE source = ?",
                               source);
    while (rows.next()) {
        Entry& page = known_.emplace_back();
        std::optional<Time> date;
        rows.read(page.key, page.id, page.stored_sitemap, date);
        page.stored_date = date.value_or(Time::min());
    }
    std::ranges::sort(known_, {}, &Entry::key);
}

PageList::Entry* PageList::find(UrlKey key) {
    const auto known = std::ranges::lower_bound(known_, key, {}, &Entry::key);
    if (known != known_.end() && known->key == key) {
        return &*known;
    }
    const auto added = new_.find(key);
    return added == new_.end() ? nullptr : &added->second;
}

void PageList::note(SitemapListing mention) {
    const UrlKey key = key_of(mention.url);
    Entry* page = find(key);
    if (page ? page->is_named : mention.is_excluded) {
        return;
    }
    if (!page) {
        page = &new_.emplace(key, Entry{.key = key}).first->second;
        unsaved_.emplace_back(page, std::move(mention.url));
    }
    // Of several mentions, the latest date counts, and the sitemap that had the page before.
    page->date = std::max(page->date, mention.date.value_or(Time::min()));
    if (page->sitemap == no_sitemap || mention.sitemap == page->stored_sitemap) {
        page->sitemap = mention.sitemap;
        page->is_quiet = mention.is_quiet;
    }
    page->is_excluded = mention.is_excluded;
    page->is_named = mention.is_named;
}

void PageList::save_new() {
    for (const auto& [page, url] : std::exchange(unsaved_, {})) {
        database_.run(
            "INSERT INTO watched (source, key, sitemap, listed_date, state, url) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            source_, page->key, page->sitemap, or_null(page->date),
            state_on_listing(page->is_quiet), url);
        page->id = {database_.last_row_id()};
        page->stored_date = page->date;
        page->stored_sitemap = page->sitemap;
    }
}

void PageList::save_changed(std::optional<SitemapId> documents) {
    kept_list_ = documents;
    std::ranges::for_each(known_, [this](const Entry& page) { save(page); });
    for (const auto& [key, page] : new_) {
        save(page);
    }
}

void PageList::save(const Entry& page) {
    if (page.is_excluded && page.stored_sitemap != no_sitemap &&
        page.stored_sitemap != kept_list_) {
        unlist(page.id);
    }
    if (page.is_excluded || page.sitemap == no_sitemap) {
        return;
    }
    if (page.stored_sitemap == no_sitemap) {
        database_.run("UPDATE watched SET state = ?, read_at = NULL WHERE id = ?",
                      state_on_listing(page.is_quiet), page.id);
    }
    if (page.sitemap != page.stored_sitemap || page.date != page.stored_date) {
        database_.run("UPDATE watched SET sitemap = ?, listed_date = ? WHERE id = ?", page.sitemap,
                      or_null(page.date), page.id);
    }
}

void PageList::each_unmentioned(const std::function<void(WatchedId, SitemapId)>& visit) const {
    std::vector<std::pair<WatchedId, SitemapId>> pages;
    for (const Entry& page : known_) {
        if (page.sitemap == no_sitemap && page.stored_sitemap != no_sitemap) {
            pages.emplace_back(page.id, page.stored_sitemap);
        }
    }
    std::ranges::sort(pages);
    for (const auto& [page, sitemap] : pages) {
        visit(page, sitemap);
    }
}

void PageList::unlist(WatchedId page) {
    database_.run("UPDATE watched SET sitemap = NULL, trouble = NULL WHERE id = ?", page);
}

}  // namespace amble::watch
