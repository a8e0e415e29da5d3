#include "jobs/crawl/changes.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"

namespace amble::crawl {
namespace {

bool has_body(const PageRow& page) {
    return page.was_served() && (page.place || page.notes.body) &&
           page.notes.shortfall != Shortfall::dropped;
}

/// Empty for none. A request that failed says nothing about the page.
std::string_view kind_of_change(const PageRow& page, const PageRow* previous,
                                const Difference& difference) {
    if (!previous || !has_body(*previous)) {
        return has_body(page) ? "added" : "";
    }
    if (has_body(page)) {
        return difference.weight != Difference::Weight::none && page.error.empty() ? "changed" : "";
    }
    if (page.bot_check) {
        return {};
    }
    if (page.status == 404 || page.status == 410) {
        return "gone";
    }
    const bool has_moved =
        !page.redirect_to.empty() && key_of(page.redirect_to) != key_of(page.url);
    return has_moved ? "moved" : "";
}

}  // namespace

const sql::Table<Change> changes_table("crawl_changes", [](sql::Columns& column, Change& change) {
    using enum sql::Text;
    column("key", change.key);
    column("round", change.round);
    column("url", change.url);
    column("kind", change.kind);
    column("weight", change.weight);
    column("diff", change.diff, null_if_empty);
    column("detected_at", change.detected_at);
    column("previous_at", change.previous_at);
    column("title", change.title, null_if_empty);
    column("moved_to", change.moved_to, null_if_empty);
});

const sql::Table<RoundId> rounds_table("refreshes", [](sql::Columns& column, RoundId& round) {
    column("round", round);
});

std::optional<Change> change_in(const PageRow& page, const PageRow* previous,
                                const Difference& difference, RoundId round) {
    const std::string_view kind = page.is_embed() ? "" : kind_of_change(page, previous, difference);
    if (kind.empty()) {
        return std::nullopt;
    }
    const bool is_edit = kind == "changed";
    return Change{
        .key = hash64(fmt::format("{} {}", round.value, page.url)),
        .round = round,
        .url = page.url,
        .kind = std::string(kind),
        .weight = is_edit && difference.weight == Difference::Weight::minor ? "minor" : "major",
        .diff = is_edit ? difference.diff : "",
        .detected_at = page.fetched_at,
        .previous_at = previous ? std::optional(previous->fetched_at) : std::nullopt,
        .title = has_body(page) || !previous ? page.title : previous->title,
        .moved_to = page.redirect_to};
}

void each_change(sql::Connection& database, bool of_all_rounds,
                 const std::function<void(const Change&)>& visit) {
    changes_table.each(database,
                       "SELECT {columns} FROM amble.crawl_changes "
                       "WHERE $1 OR round = (SELECT max(round) FROM amble.refreshes) "
                       "ORDER BY detected_at, url",
                       visit, of_all_rounds);
}

std::vector<Change> list_changes(sql::Connection& database, const ListRequest& listing) {
    std::vector<Change> changes;
    changes_table.each(
        database,
        "SELECT {columns} FROM (SELECT key, round, url, kind, weight, substr(diff, 1, 1) AS diff, "
        "detected_at, previous_at, title, moved_to FROM amble.crawl_changes) listed "
        "ORDER BY round DESC, weight, kind != 'changed', url LIMIT $1 OFFSET $2",
        [&changes](const Change& change) { changes.push_back(change); }, listing.most,
        listing.offset);
    return changes;
}

std::string load_diff(sql::Connection& database, std::uint64_t key) {
    return database.value<std::string>("SELECT diff FROM amble.crawl_changes WHERE key = $1", key);
}

ChangeCounts count_changes(sql::Connection& database) {
    ChangeCounts counts;
    database.each_row(
        "SELECT count(*) FILTER (WHERE kind = 'added'), count(*) FILTER (WHERE kind = 'changed'), "
        "  count(*) FILTER (WHERE weight = 'minor'), count(*) FILTER (WHERE kind = 'gone'), "
        "  count(*) FILTER (WHERE kind = 'moved') "
        "FROM amble.crawl_changes WHERE round = (SELECT max(round) FROM amble.refreshes)",
        [&counts](const sql::Row& row) {
            row.read(counts.added, counts.changed, counts.minor, counts.gone, counts.moved);
        });
    return counts;
}

}  // namespace amble::crawl
