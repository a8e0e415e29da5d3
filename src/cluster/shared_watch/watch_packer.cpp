#include "cluster/shared_watch/watch_packer.hpp"

#include "jobs/watch/visit_rows.hpp"

namespace amble::cluster {

void follow_watch_tables(ChangeLog& changes) {
    for (const std::string_view table : {"sources", "sitemaps", "watched", "changes"}) {
        changes.follow(table, "id");
    }
}

void WatchPacker::pack(Batch& batch) {
    pack_sources(batch);
    pack_sitemaps(batch);
    pack_pages(batch);
    pack_changes(batch);
}

std::optional<SharedCopy> WatchPacker::share(Batch& batch, const Source& source, bool is_sitemap,
                                             UrlKey key, const std::optional<StoredCopy>& copy) {
    if (!copy) {
        return std::nullopt;
    }
    const auto place = packer_.shared_place(copy->place);
    const bool is_new = copy->fetched_at >= new_since_ &&
                        place->archive == packer_.key_of_archive(copy->place.archive);
    if (const auto record = is_new ? packer_.record_at(copy->place) : std::nullopt) {
        batch.add("in_copies (owner, source, is_sitemap, key, record)", source.owner, source.key,
                  is_sitemap, key, sql::Blob{*record});
    }
    return SharedCopy{*copy, place};
}

std::optional<UrlKey> WatchPacker::key_of_sitemap(std::optional<watch::SitemapId> sitemap) {
    const auto url = database_.value<std::optional<std::string>>(
        "SELECT url FROM sitemaps WHERE id = $1", sitemap);
    return url ? std::optional(key_of(*url)) : std::nullopt;
}

void WatchPacker::pack_sources(Batch& batch) {
    using watch::sources_table;
    for (watch::SourceRow& row : sources_table.all(database_, listed_by_id)) {
        if (const auto source = source_of_(row.id)) {
            row.filter_rules = watch::load_filter_rules(database_, row.id);
            batch.add(sources_table.fill("in_sources (owner, id, name, {columns})"), source->owner,
                      source->key, watch::name_of_source(database_, row.id),
                      sources_table.values(row));
        }
    }
}

void WatchPacker::pack_sitemaps(Batch& batch) {
    watch::sitemaps_table.each(database_, listed_by_id, [&](const watch::SitemapRow& row) {
        if (const auto source = source_of_(row.source)) {
            const UrlKey key = key_of(row.url);
            const SharedSitemap shared{key, row, key_of_sitemap(row.parent),
                                       share(batch, *source, true, key, row.copy)};
            batch.add(shared_sitemaps.fill("in_sitemaps (owner, source, {columns})"), source->owner,
                      source->key, shared_sitemaps.values(shared));
        }
    });
}

void WatchPacker::pack_pages(Batch& batch) {
    auto rows = database_.query(watch::watched_table.fill(
        "SELECT (SELECT url FROM sitemaps s WHERE s.id = sitemap), {columns} "
        "FROM changed CROSS JOIN watched ON id = row WHERE name = 'watched'"));
    while (rows.next()) {
        SharedWatched shared{watch::watched_table.read(rows, 1)};
        if (const auto source = source_of_(shared.page.source)) {
            if (!rows.is_null(0)) {
                shared.sitemap = key_of(rows.get<std::string_view>(0));
            }
            shared.copy = share(batch, *source, false, shared.page.key, shared.page.copy);
            batch.add(shared_watched.fill("in_watched (owner, source, {columns})"), source->owner,
                      source->key, shared_watched.values(shared));
        }
    }
}

void WatchPacker::pack_changes(Batch& batch) {
    using watch::changes_table;
    auto rows = database_.query(changes_table.fill(
        "SELECT source, id, {columns} FROM (SELECT name, row FROM changed) "
        "CROSS JOIN changes ON id = row "
        "JOIN (SELECT id AS page, source FROM watched) USING (page) WHERE name = 'changes'"));
    while (rows.next()) {
        if (const auto source = source_of_(rows.get<watch::SourceId>(0))) {
            batch.add(changes_table.fill("in_changes (owner, id, {columns})"), source->owner,
                      rows.get<watch::ChangeId>(1),
                      changes_table.values(changes_table.read(rows, 2)));
        }
    }
}

}  // namespace amble::cluster
