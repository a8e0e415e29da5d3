#include "cluster/shared_watch/watch_packer.hpp"

#include "jobs/watch/copy_columns.hpp"
#include "jobs/watch/source_rows.hpp"
#include "jobs/watch/watched_rows.hpp"

namespace amble::cluster {
namespace {

std::optional<UrlKey> key_at(const sql::Query& row, int column) {
    return row.is_null(column) ? std::nullopt
                               : std::optional(key_of(row.get<std::string_view>(column)));
}

}  // namespace

void follow_watch_tables(Changes& changes) {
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

template <class... Values>
void WatchPacker::add_with_copy(Batch& batch, std::string_view table,
                                const std::optional<StoredCopy>& copy, const Values&... values) {
    if (!copy) {
        constexpr auto null = std::nullopt;
        batch.add(table, values..., null, null, null, null, null, null, null, null, null);
        return;
    }
    const Packer::Place place = packer_.shared_place(copy->place);
    batch.add(table, values..., copy->url, pg::Blob{copy->etag}, pg::Blob{copy->last_modified},
              copy->fetched_at, copy->payload_digest, copy->truncated, place.archive, place.offset,
              place.size);
}

void WatchPacker::pack_record(Batch& batch, const Source& source, bool is_sitemap, UrlKey key,
                              const std::optional<StoredCopy>& copy) {
    const bool is_new =
        copy && copy->fetched_at >= new_since_ &&
        packer_.shared_place(copy->place).archive == packer_.key_of_archive(copy->place.archive);
    if (const auto record = is_new ? packer_.record_at(copy->place) : std::nullopt) {
        batch.add("in_copies", source.owner, source.key, is_sitemap, key, pg::Blob{*record});
    }
}

void WatchPacker::pack_sources(Batch& batch) {
    auto rows = database_.query(
        "SELECT id, sources.name, chosen_lists, baseline_visit "
        "FROM changed CROSS JOIN sources ON id = row WHERE changed.name = 'sources'");
    while (rows.next()) {
        const auto id = rows.get<watch::SourceId>(0);
        std::string filters;
        for (const watch::PageFilter::Rule& rule : watch::load_filter_rules(database_, id)) {
            filters.append(rule.name).append(1, '\0').append(rule.value).append(1, '\0');
        }
        if (const auto source = source_of_(id)) {
            batch.add("in_sources", source->owner, source->key, rows.get<std::string_view>(1),
                      pg::Blob{rows.get<std::string_view>(2)}, rows.get<std::optional<VisitId>>(3),
                      pg::Blob{filters});
        }
    }
}

void WatchPacker::pack_sitemaps(Batch& batch) {
    auto rows = database_.query(
        "SELECT source, url, (SELECT url FROM sitemaps p WHERE p.id = s.parent), was_faulty, "
        "owes_baseline, " COPY_COLUMNS
        " FROM changed CROSS JOIN sitemaps s ON id = row WHERE name = 'sitemaps'");
    while (rows.next()) {
        if (const auto source = source_of_(rows.get<watch::SourceId>(0))) {
            const auto url = rows.get<std::string_view>(1);
            const auto copy = watch::stored_copy_at(rows, 5);
            add_with_copy(batch, "in_sitemaps", copy, source->owner, source->key, key_of(url), url,
                          key_at(rows, 2), rows.get<bool>(3), rows.get<bool>(4));
            pack_record(batch, *source, true, key_of(url), copy);
        }
    }
}

void WatchPacker::pack_pages(Batch& batch) {
    using sql::or_null;
    auto rows = database_.query(
        "SELECT w.id, (SELECT url FROM sitemaps s WHERE s.id = w.sitemap) "
        "FROM changed CROSS JOIN watched w ON w.id = row WHERE name = 'watched'");
    while (rows.next()) {
        const watch::WatchedPage page =
            watch::load_watched(database_, rows.get<watch::WatchedId>(0));
        const auto source = source_of_(page.source);
        if (!source) {
            continue;
        }
        const std::string_view trouble = page.trouble ? name_of(page.trouble->kind) : "";
        const std::string detail = page.trouble ? page.trouble->detail : "";
        add_with_copy(batch, "in_watched", page.copy, source->owner, source->key, page.key, page.id,
                      page.url, key_at(rows, 1), page.listed_date, page.read_date, page.read_at,
                      page.state, page.tried_visit, page.news_visit, or_null(trouble),
                      or_null(detail), or_null(page.title), or_null(page.moved_to),
                      or_null(page.detour));
        pack_record(batch, *source, false, page.key, page.copy);
    }
}

void WatchPacker::pack_changes(Batch& batch) {
    auto rows = database_.query(
        "SELECT source, c.id, visit, kind, detected_at, previous_at, c.url, c.title, c.moved_to, "
        "diff FROM changed CROSS JOIN changes c ON c.id = row JOIN watched w ON w.id = page "
        "WHERE name = 'changes'");
    while (rows.next()) {
        const auto text = [&](int column) { return rows.get<std::string_view>(column); };
        if (const auto source = source_of_(rows.get<watch::SourceId>(0))) {
            batch.add("in_changes", source->owner, rows.get<std::int64_t>(1), rows.get<VisitId>(2),
                      text(3), rows.get<Time>(4), rows.get<std::optional<Time>>(5), text(6),
                      sql::or_null(text(7)), sql::or_null(text(8)), text(9));
        }
    }
}

}  // namespace amble::cluster
