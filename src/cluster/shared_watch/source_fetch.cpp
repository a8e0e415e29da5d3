#include "cluster/shared_watch/source_fetch.hpp"

#include "base/text.hpp"
#include "cluster/shared_watch/watch_packer.hpp"

#define SHARED_COPY_COLUMNS                                                                  \
    "copy_url, etag, last_modified, copied_at, digest, truncated, archive, archive_offset, " \
    "archive_size"

namespace amble::cluster {
namespace {

constexpr std::size_t rows_a_slice = 2000;
constexpr Bytes records_a_slice = megabytes(4);

/// When each of the copies that a workspace has was fetched.
using OwnCopies = std::unordered_map<UrlKey, Time>;

/// `rows` have a URL, a time and an archive.
OwnCopies own_copies_in(Workspace& own, sql::Query rows) {
    OwnCopies copies;
    std::unordered_map<ArchiveId, bool> is_there;
    while (rows.next()) {
        const auto [archive, is_new] = is_there.try_emplace(rows.get<ArchiveId>(2));
        if (is_new) {
            archive->second = exists(own.archives().path_of(archive->first));
        }
        if (archive->second) {
            copies.emplace(key_of(rows.get<std::string_view>(0)), rows.get<Time>(1));
        }
    }
    return copies;
}

std::optional<SharedCopy> copy_at(const pg::Rows& row, int column) {
    if (row.is_null(column)) {
        return std::nullopt;
    }
    SharedCopy copy;
    StoredCopy& stored = copy.stored;
    row.read_from(column, stored.url, stored.etag, stored.last_modified, stored.fetched_at,
                  stored.payload_digest, stored.truncated, copy.original.archive,
                  copy.original.offset, copy.original.size);
    return copy;
}

SharedWatched watched_in(const pg::Rows& row) {
    SharedWatched shared{.copy = copy_at(row, 14)};
    watch::WatchedPage& page = shared.page;
    std::string_view trouble;
    std::string_view detail;
    row.read(page.key, page.url, shared.sitemap, page.listed_date, page.read_date, page.read_at,
             page.state, page.tried_visit, page.news_visit, trouble, detail, page.title,
             page.moved_to, page.detour);
    if (!trouble.empty()) {
        page.trouble = {parse_problem_kind(trouble).value_or(ProblemKind::failing),
                        std::string(detail)};
    }
    return shared;
}

UrlKey key_in(const SharedSitemap& sitemap) {
    return sitemap.key;
}
UrlKey key_in(const SharedWatched& watched) {
    return watched.page.key;
}

/// Delivers rows in slices, each with the records that the workspace lacks.
template <class Row>
class Slices {
public:
    using Take = void (SourceImport::*)(const std::vector<Row>&);

    Slices(pg::Connection& connection, SourceKey source, OwnCopies own, const DeliverStep& deliver,
           Take take)
        : connection_(connection),
          source_(source),
          own_(std::move(own)),
          deliver_(deliver),
          take_(take) {}

    void add(Row row) {
        if (const auto found = own_.find(key_in(row));
            row.copy && (found == own_.end() || found->second != row.copy->stored.fetched_at)) {
            lacking_.emplace(key_in(row), rows_.size());
            size_ += row.copy->original.size;
        }
        rows_.push_back(std::move(row));
        if (rows_.size() >= rows_a_slice || size_ >= records_a_slice) {
            send();
        }
    }

    void send() {
        std::vector<UrlKey> keys;
        keys.reserve(lacking_.size());
        for (const auto& [key, place] : lacking_) {
            keys.push_back(key);
        }
        pg::Rows records = keys.empty()
                               ? pg::Rows()
                               : connection_.query(
                                     "SELECT key, record FROM amble.copies WHERE source = $1 "
                                     "AND is_sitemap = $2 AND key = ANY ($3::bigint[])",
                                     source_, std::same_as<Row, SharedSitemap>, keys);
        while (records.next()) {
            rows_[lacking_.at(records.get<UrlKey>(0))].copy.value().record =
                records.get<std::string>(1);
        }
        deliver_([take = take_, rows = std::exchange(rows_, {})](SourceImport& import) {
            (import.*take)(rows);
        });
        lacking_.clear();
        size_ = {};
    }

private:
    pg::Connection& connection_;
    SourceKey source_;
    OwnCopies own_;
    const DeliverStep& deliver_;
    Take take_;
    std::vector<Row> rows_;
    std::unordered_map<UrlKey, std::size_t> lacking_;
    Bytes size_;
};

watch::SourceRow fetch_row(pg::Connection& connection, SourceKey source) {
    watch::SourceRow row;
    pg::Rows found = connection.query(
        "SELECT chosen_lists, baseline_visit, filters FROM amble.sources WHERE id = $1", source);
    std::string_view filters;
    if (found.next()) {
        found.read(row.chosen_lists, row.baseline_visit, filters);
    }
    while (!filters.empty()) {
        const auto [name, rest] = split_once(filters, '\0');
        const auto [value, later] = split_once(rest, '\0');
        row.filter_rules.push_back({std::string(name), std::string(value)});
        filters = later;
    }
    return row;
}

void fetch_sitemaps(pg::Connection& connection, Workspace& own, std::string_view name,
                    const DeliverStep& deliver) {
    OwnCopies copies = own_copies_in(
        own, own.database().query("SELECT url, copied_at, archive FROM sitemaps JOIN sources s "
                                  "ON s.id = source WHERE name = ? AND archive IS NOT NULL",
                                  name));
    Slices<SharedSitemap> slices(connection, source_key(name), std::move(copies), deliver,
                                 &SourceImport::take_sitemaps);
    pg::Rows rows =
        connection.query("SELECT key, url, parent, was_faulty, owes_baseline, " SHARED_COPY_COLUMNS
                         " FROM amble.sitemaps WHERE source = $1",
                         source_key(name));
    while (rows.next()) {
        SharedSitemap sitemap{.copy = copy_at(rows, 5)};
        rows.read(sitemap.key, sitemap.url, sitemap.parent, sitemap.was_faulty,
                  sitemap.owes_baseline);
        slices.add(std::move(sitemap));
    }
    slices.send();
}

/// Adds the pages' hosts to `hosts`.
void fetch_watched(pg::Connection& connection, Workspace& own, std::string_view name,
                   const DeliverStep& deliver, StringSet& hosts) {
    OwnCopies copies = own_copies_in(
        own, own.database().query("SELECT url, copied_at, archive FROM watched JOIN sources s "
                                  "ON s.id = source WHERE name = ? AND archive IS NOT NULL",
                                  name));
    Slices<SharedWatched> slices(connection, source_key(name), std::move(copies), deliver,
                                 &SourceImport::take_watched);
    // By their keys, since the connection is needed for the records between two slices.
    const auto keys = connection.value<std::vector<UrlKey>>(
        "SELECT array_agg(key ORDER BY number) FROM amble.watched WHERE source = $1",
        source_key(name));
    for (std::span rest(keys); !rest.empty();) {
        const auto some = rest.first(std::min(rest.size(), rows_a_slice));
        rest = rest.subspan(some.size());
        pg::Rows rows = connection.query(
            "SELECT key, url, sitemap, listed_date, read_date, read_at, state, tried_visit, "
            "news_visit, trouble, trouble_detail, title, moved_to, detour, " SHARED_COPY_COLUMNS
            " FROM amble.watched WHERE source = $1 AND key = ANY ($2::bigint[]) ORDER BY number",
            source_key(name), std::vector(some.begin(), some.end()));
        while (rows.next()) {
            SharedWatched watched = watched_in(rows);
            hosts.emplace(Url::parse(watched.page.url).value().host());
            slices.add(std::move(watched));
        }
    }
    slices.send();
}

void fetch_page_rows(pg::Connection& connection, const StringSet& hosts,
                     const DeliverStep& deliver) {
    deliver([hosts](SourceImport& import) { import.expect_pages(hosts); });
    std::vector<SiteKey> sites;
    std::ranges::transform(hosts, std::back_inserter(sites), site_key);
    std::vector<SharedPage> pages;
    const auto send = [&] {
        deliver(
            [some = std::exchange(pages, {})](SourceImport& import) { import.take_pages(some); });
    };
    connection.each_row(
        "SELECT " SHARED_PAGE_COLUMNS " FROM amble.pages WHERE site = ANY ($1::bigint[])",
        [&](const pg::Rows& row) {
            pages.push_back(page_in(row));
            if (pages.size() == rows_a_slice) {
                send();
            }
        },
        sites);
    send();
}

}  // namespace

void fetch_source(pg::Connection& connection, Workspace& own, const watch::Source& source,
                  const DeliverStep& deliver) {
    deliver([row = fetch_row(connection, source_key(source.name))](SourceImport& import) {
        import.take_row(row);
    });
    fetch_sitemaps(connection, own, source.name, deliver);
    StringSet hosts{std::string(source.start.url.host())};
    fetch_watched(connection, own, source.name, deliver, hosts);
    fetch_page_rows(connection, hosts, deliver);
    deliver([](SourceImport& import) { import.finish(); });
}

}  // namespace amble::cluster
