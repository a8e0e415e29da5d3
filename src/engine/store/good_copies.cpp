#include "engine/store/good_copies.hpp"

namespace amble {

void save_good_copy(sql::Database& database, const PageRow& copy) {
    const PlaceColumns place(copy.place);
    const CrawlNotes& notes = copy.notes;
    database.run(
        "INSERT INTO good_copies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        copy.id, copy.status, sql::or_null(copy.error), sql::or_null(copy.content_type),
        sql::or_null(copy.title), copy.truncated, copy.fetched_at, sql::or_null(copy.redirect_to),
        copy.nofollow, copy.preferences, notes.body, sql::or_null(notes.etag),
        sql::or_null(notes.last_modified), notes.likeness, place.archive, place.offset, place.size);
}

std::optional<PageRow> find_good_copy(sql::Database& database, const PageRow& latest) {
    // This spares most pages the query.
    if (latest.status && *latest.status < 400 && latest.error.empty() && !latest.bot_check) {
        return std::nullopt;
    }
    auto row = database.query(
        "SELECT archive, offset, size, status, error, content_type, title, truncated, fetched_at, "
        "redirect_to, nofollow, wishes, body, etag, last_modified, likeness "
        "FROM good_copies WHERE page = ?",
        latest.id);
    if (!row.next()) {
        return std::nullopt;
    }
    PageRow copy = latest;
    copy.bot_check = false;
    copy.withheld = false;
    copy.place = archive_place_at(row, 0);
    CrawlNotes& notes = copy.notes;
    row.read_from(3, copy.status, copy.error, copy.content_type, copy.title, copy.truncated,
                  copy.fetched_at, copy.redirect_to, copy.nofollow, copy.preferences, notes.body,
                  notes.etag, notes.last_modified, notes.likeness);
    return copy;
}

PageRow best_copy(sql::Database& database, PageRow latest) {
    return find_good_copy(database, latest).value_or(std::move(latest));
}

void each_best_copy(sql::Database& database, const std::function<void(const PageRow&)>& visit) {
    each_page(database, [&](const PageRow& latest) {
        const auto copy = find_good_copy(database, latest);
        visit(copy ? *copy : latest);
    });
}

}  // namespace amble
