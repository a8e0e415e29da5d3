#include "jobs/watch/link_finder.hpp"

#include "base/text.hpp"
#include "base/word_list.hpp"
#include "formats/url/query.hpp"
#include "formats/url/shape.hpp"
#include "formats/url/suffix.hpp"

namespace amble::watch {
namespace {

bool is_document(const Url& url) {
    return is_listed(lowercase(suffix_of(url)),
                     " csv doc docx epub odp ods odt pdf ppt pptx rtf txt xls xlsx ");
}

}  // namespace

LinkFinder::LinkFinder(sql::Database& database, const Source& source, SourceId id,
                       const PageFilter& filter, const OwnLists& lists, IsOnSite is_on_site)
    : database_(database),
      source_(id),
      filter_(filter),
      lists_(lists),
      is_on_site_(std::move(is_on_site)) {
    for (const Start& page : source.is_whole ? std::span<const Start>() : source.typed_pages) {
        const std::string_view path = page.url.path();
        folders_.push_back(normal_href(path.substr(0, path.rfind('/') + 1)));
    }
    auto rows = database.query("SELECT key, id, sitemap, url FROM watched WHERE source = ?", id);
    while (rows.next()) {
        const auto list = rows.get<std::optional<SitemapId>>(2);
        known_[rows.get<UrlKey>(0)] = {rows.get<WatchedId>(1), list.has_value()};
        if (lists.origin_of(list) == Origin::linked_page) {
            has_room_for(Url::parse(rows.get<std::string_view>(3)).value());
        }
    }
}

bool LinkFinder::is_watched(UrlKey key) const {
    const auto found = known_.find(key);
    return found != known_.end() && found->second.is_listed;
}

std::optional<SitemapId> LinkFinder::list_for(const Url& url) const {
    if (is_action(url) || filter_.urls.excludes(url.href())) {
        return std::nullopt;
    }
    // `--include-url` chooses the pages. Their documents often lie elsewhere.
    if (is_document(url)) {
        return lists_.linked_documents;
    }
    const bool is_wanted = lists_.linked_pages && is_on_site_(url) &&
                           is_in_sections(url, folders_) && !has_non_page_suffix(url) &&
                           !is_search(url) && filter_.urls.passes(url.href());
    return is_wanted ? lists_.linked_pages : std::nullopt;
}

bool LinkFinder::has_room_for(const Url& page) {
    if (pages_ >= most_pages ||
        (page.query() && ++families_[family_of(page)] > most_of_one_query)) {
        return false;
    }
    ++pages_;
    return true;
}

std::optional<WatchedId> LinkFinder::add(const FoundLink& link) {
    const Url url = without_tracking(Url(link.url).without_credentials());
    const UrlKey key = key_of(url.href());
    const std::optional<SitemapId> list = is_watched(key) ? std::nullopt : list_for(url);
    if (!list) {
        return std::nullopt;
    }
    if (list == lists_.linked_pages && !has_room_for(url)) {
        left_out_ = url.href();
        return std::nullopt;
    }
    const PageState state = link.is_new ? PageState::unannounced : PageState::in_baseline;
    const auto [place, is_new] = known_.try_emplace(key);
    if (is_new) {
        database_.run(
            "INSERT INTO watched (source, key, sitemap, state, url) VALUES (?, ?, ?, ?, ?)",
            source_, key, list, state, url.href());
        place->second.id = {database_.last_row_id()};
    } else {
        database_.run(
            "UPDATE watched SET (sitemap, state, listed_date, read_at) = (?, ?, NULL, NULL) WHERE "
            "id = ?",
            list, state, place->second.id);
    }
    place->second.is_listed = true;
    return place->second.id;
}

}  // namespace amble::watch
