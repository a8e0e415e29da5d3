#include "cluster/shared_watch/source_fetch.hpp"

#include "cluster/shared_watch/watch_packer.hpp"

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

    Slices(pg::Connection& connection, SourceKey source, OwnCopies own,
           const DispatchStep& dispatch, Take take)
        : connection_(connection),
          source_(source),
          own_(std::move(own)),
          dispatch_(dispatch),
          take_(take) {}

    void add(Row row) {
        if (const auto found = own_.find(key_in(row));
            row.copy && (found == own_.end() || found->second != row.copy->stored.fetched_at)) {
            lacking_.emplace(key_in(row), rows_.size());
            size_ += row.copy->original.value().size;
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
        dispatch_([take = take_, rows = std::exchange(rows_, {})](SourceImport& import) {
            (import.*take)(rows);
        });
        lacking_.clear();
        size_ = {};
    }

private:
    pg::Connection& connection_;
    SourceKey source_;
    OwnCopies own_;
    const DispatchStep& dispatch_;
    Take take_;
    std::vector<Row> rows_;
    std::unordered_map<UrlKey, std::size_t> lacking_;
    Bytes size_;
};

void fetch_sitemaps(pg::Connection& connection, Workspace& own, std::string_view name,
                    const DispatchStep& dispatch) {
    OwnCopies copies = own_copies_in(
        own, own.database().query("SELECT url, copied_at, archive FROM sitemaps JOIN sources s "
                                  "ON s.id = source WHERE name = ? AND archive IS NOT NULL",
                                  name));
    Slices<SharedSitemap> slices(connection, source_key(name), std::move(copies), dispatch,
                                 &SourceImport::take_sitemaps);
    for (SharedSitemap& sitemap :
         shared_sitemaps.all(connection, "SELECT {columns} FROM amble.sitemaps WHERE source = $1",
                             source_key(name))) {
        slices.add(std::move(sitemap));
    }
    slices.send();
}

/// Adds the pages' hosts to `hosts`.
void fetch_watched(pg::Connection& connection, Workspace& own, std::string_view name,
                   const DispatchStep& dispatch, StringSet& hosts) {
    OwnCopies copies = own_copies_in(
        own, own.database().query("SELECT url, copied_at, archive FROM watched JOIN sources s "
                                  "ON s.id = source WHERE name = ? AND archive IS NOT NULL",
                                  name));
    Slices<SharedWatched> slices(connection, source_key(name), std::move(copies), dispatch,
                                 &SourceImport::take_watched);
    // By their keys, since the connection is needed for the records between two slices.
    const auto keys = connection.value<std::vector<UrlKey>>(
        "SELECT array_agg(key ORDER BY number) FROM amble.watched WHERE source = $1",
        source_key(name));
    for (std::span rest(keys); !rest.empty();) {
        const auto some = rest.first(std::min(rest.size(), rows_a_slice));
        rest = rest.subspan(some.size());
        for (SharedWatched& watched :
             shared_watched.all(connection,
                                "SELECT {columns} FROM amble.watched WHERE source = $1 AND key = "
                                "ANY ($2) ORDER BY number",
                                source_key(name), std::vector(some.begin(), some.end()))) {
            hosts.emplace(Url::parse(watched.page.url).value().host());
            slices.add(std::move(watched));
        }
    }
    slices.send();
}

void fetch_page_rows(pg::Connection& connection, const StringSet& hosts,
                     const DispatchStep& dispatch) {
    dispatch([hosts](SourceImport& import) { import.expect_pages(hosts); });
    std::vector<SiteKey> sites;
    std::ranges::transform(hosts, std::back_inserter(sites), site_key);
    std::vector<SharedPage> pages;
    const auto send = [&] {
        dispatch(
            [some = std::exchange(pages, {})](SourceImport& import) { import.take_pages(some); });
    };
    shared_pages.each(
        connection, "SELECT {columns} FROM amble.pages WHERE site = ANY ($1::bigint[])",
        [&](const SharedPage& page) {
            pages.push_back(page);
            if (pages.size() == rows_a_slice) {
                send();
            }
        },
        sites);
    send();
}

}  // namespace

void fetch_source(pg::Connection& connection, Workspace& own, const watch::Source& source,
                  const DispatchStep& dispatch) {
    const auto row = watch::sources_table.find(
        connection, "SELECT {columns} FROM amble.sources WHERE id = $1", source_key(source.name));
    dispatch([row](SourceImport& import) { import.take_row(row.value_or(watch::SourceRow())); });
    fetch_sitemaps(connection, own, source.name, dispatch);
    StringSet hosts{std::string(source.start.url.host())};
    fetch_watched(connection, own, source.name, dispatch, hosts);
    fetch_page_rows(connection, hosts, dispatch);
    dispatch([](SourceImport& import) { import.finish(); });
}

}  // namespace amble::cluster
