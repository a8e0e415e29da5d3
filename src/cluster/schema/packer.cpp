#include "cluster/schema/packer.hpp"

#include <fcntl.h>

#include "engine/store/bodies.hpp"
#include "engine/store/good_copies.hpp"
#include "engine/store/request_log.hpp"
#include "formats/url/url.hpp"

namespace amble::cluster {
namespace {

std::optional<pg::Blob> blob_or_null(std::string_view bytes) {
    return bytes.empty() ? std::nullopt : std::optional(pg::Blob{bytes});
}

}  // namespace

Packer::Packer(Workspace& workspace, Names names)
    : workspace_(workspace), database_(workspace.database()), names_(std::move(names)) {}

std::unordered_set<SiteId> Packer::pack(Batch& batch) {
    std::unordered_set<SiteId> sites;
    for (auto rows = database_.query("SELECT row FROM changed WHERE name = 'sites'");
         rows.next();) {
        sites.insert(rows.get<SiteId>(0));
    }
    for (auto rows = database_.query("SELECT row FROM changed WHERE name = 'pages'");
         rows.next();) {
        if (const auto page = find_page(database_, rows.get<PageId>(0))) {
            const SiteId owner = names_.owner_of ? names_.owner_of(*page) : page->site;
            pack_page(batch, *page, owner);
            sites.insert(owner);
        }
    }
    pack_traps(batch, sites);
    pack_requests(batch);
    pack_robots(batch);
    pack_terms(batch);
    pack_notes(batch);
    return sites;
}

ArchiveKey Packer::key_of_archive(ArchiveId archive) const {
    return {names_.workspace.value + archive.value};
}

Packer::Place Packer::shared_place(const std::optional<ArchivePlace>& place) const {
    if (const auto original =
            place && names_.original_of ? names_.original_of(*place) : std::nullopt) {
        return {original->archive, original->offset, original->size};
    }
    return place ? Place{key_of_archive(place->archive), place->offset, place->size} : Place{};
}

std::optional<std::string> Packer::record_at(const ArchivePlace& place) const {
    const auto file = File::open(workspace_.archives().path_of(place.archive), O_RDONLY);
    std::string record = file ? file->read_at(place.offset, place.size) : "";
    return size_of(record) == place.size ? std::optional(std::move(record)) : std::nullopt;
}

void Packer::pack_page(Batch& batch, const PageRow& page, SiteId owner) {
    using sql::or_null;
    const CrawlNotes& notes = page.notes;
    const Place place = shared_place(page.place);
    const auto body = notes.body ? find_body(database_, *notes.body) : std::nullopt;
    const warc::Original original = body ? body->original : warc::Original();
    const std::string links = load_links(database_, page.id);
    batch.add("in_pages", names_.key_of_site(page.site), key_of(page.url), 1, page.url,
              page.is_asset, page.status, or_null(page.error), or_null(page.content_type),
              or_null(page.title), page.truncated, shared_time(page.fetched_at), page.depth,
              or_null(page.redirect_to), page.bot_check, page.nofollow, page.unfinished,
              page.preferences, page.withheld, blob_or_null(notes.etag),
              blob_or_null(notes.last_modified), notes.revisits, notes.changes, notes.trap,
              may_yet_succeed(page), place.archive, place.offset, place.size,
              or_null(original.payload_digest), or_null(original.url),
              body ? std::optional(original.date) : std::nullopt, blob_or_null(links),
              names_.key_of_site(owner), find_good_copy(database_, page).has_value());
}

void Packer::pack_traps(Batch& batch, std::unordered_set<SiteId>& sites) {
    auto traps = database_.query(
        "SELECT changed.site, row, kind, pattern, example, strikes, shapes "
        "FROM changed LEFT JOIN traps ON key = row WHERE name = 'traps'");
    while (traps.next()) {
        const auto site = traps.get<SiteId>(0);
        sites.insert(site);
        batch.add("in_traps", names_.key_of_site(site), traps.get<TrapKey>(1), traps.get<int>(2),
                  traps.get<std::string_view>(3), traps.get<std::string_view>(4), traps.get<int>(5),
                  traps.get<std::string_view>(6));
    }
    auto mirrors = database_.query(
        "SELECT origin, original FROM changed JOIN mirrors ON origin = row WHERE name = 'mirrors'");
    while (mirrors.next()) {
        const auto origin = mirrors.get<std::string_view>(0);
        if (!can_be_indexed(origin)) {
            continue;
        }
        const SiteId site = names_.site_of_host(Url::parse(origin).value().host());
        sites.insert(site);
        batch.add("in_mirrors", origin, names_.key_of_site(site), mirrors.get<std::string_view>(1));
    }
}

void Packer::pack_requests(Batch& batch) {
    auto rows = database_.query(
        "SELECT archive, offset, size, run, id, requests.site, purpose, method, url, referrer, "
        "address, started_at, ended_at, status, error, retry_after, bytes, named, lanes "
        "FROM changed CROSS JOIN requests ON id = row WHERE name = 'requests'");
    while (rows.next()) {
        using sql::or_null;
        const Place place = shared_place(archive_place_at(rows, 0));
        RunId run;
        RequestRow row;
        rows.read_from(3, run, row.id, row.site, row.purpose, row.method, row.url, row.referrer,
                       row.address, row.started_at, row.ended_at, row.status, row.error,
                       row.retry_after, row.bytes, row.named, row.lanes);
        batch.add("in_requests", names_.worker_of(run), row.id, names_.key_of_site(row.site),
                  row.purpose, row.method, row.url, or_null(row.referrer), or_null(row.address),
                  shared_time(row.started_at), shared_time(row.ended_at), row.status,
                  or_null(row.error), row.retry_after, row.bytes, place.archive, place.offset,
                  place.size, row.named, row.lanes);
    }
}

void Packer::pack_robots(Batch& batch) {
    auto rows = database_.query(
        "SELECT archive, offset, size, robots.run, row, origin, read_at, request, failure, "
        "last_sent, name_match, replacement, status FROM changed CROSS JOIN robots ON robots.rowid "
        "= row "
        "LEFT JOIN requests ON id = request WHERE name = 'robots'");
    while (rows.next()) {
        RunId run;
        std::int64_t id = 0;
        RequestId last_sent;
        RobotsRow row;
        rows.read_from(3, run, id, row.origin, row.read_at, row.request, row.failure, last_sent,
                       row.name_match, row.replacement);
        const auto place = archive_place_at(rows, 0);
        const std::string record = place ? record_at(*place).value_or("") : "";
        const SiteId site = names_.site_of_host(Url::parse(row.origin).value().host());
        batch.add("in_robots", names_.worker_of(run), id, row.origin, shared_time(row.read_at),
                  row.request, sql::or_null(row.failure), last_sent, row.name_match,
                  row.replacement ? std::optional(pg::Blob{*row.replacement}) : std::nullopt,
                  blob_or_null(record), names_.key_of_site(site), rows.get<std::optional<int>>(12),
                  place.has_value());
    }
}

/// What the runs promised, and what held them back.
void Packer::pack_terms(Batch& batch) {
    auto snapshots = database_.query(
        "SELECT run, host, promises.name, user_agent, contact, named_policy, others_policy "
        "FROM changed CROSS JOIN promises ON run = row WHERE changed.name = 'promises'");
    while (snapshots.next()) {
        const auto text = [&](int column) { return snapshots.get<std::string_view>(column); };
        batch.add("in_promises", names_.worker_of(snapshots.get<RunId>(0)), text(1), text(2),
                  text(3), text(4), text(5), text(6));
    }
    auto restrictions = database_.query(
        "SELECT id, kind, host, text, gap, since, until "
        "FROM changed CROSS JOIN restraints ON id = row WHERE name = 'restraints'");
    while (restrictions.next()) {
        const auto text = [&](int column) { return restrictions.get<std::string_view>(column); };
        const auto until = restrictions.get<std::optional<Time>>(6);
        batch.add("in_restraints", batch.worker, restrictions.get<std::int64_t>(0), text(1),
                  text(2), text(3), restrictions.get<Duration>(4),
                  shared_time(restrictions.get<Time>(5)),
                  until ? std::optional(shared_time(*until)) : std::nullopt);
    }
}

void Packer::pack_notes(Batch& batch) {
    auto archives = database_.query(
        "SELECT id, archives.name, size FROM changed CROSS JOIN archives ON id = row "
        "WHERE changed.name = 'archives'");
    while (archives.next()) {
        batch.add("in_archives", key_of_archive(archives.get<ArchiveId>(0)), names_.workspace,
                  archives.get<std::string_view>(1), archives.get<Bytes>(2));
    }
    auto hosts = database_.query(
        "SELECT host, noticed_at FROM changed CROSS JOIN missing_hosts ON host = row "
        "WHERE name = 'missing_hosts'");
    while (hosts.next()) {
        if (const auto host = hosts.get<std::string_view>(0); can_be_indexed(host)) {
            batch.add("in_missing_hosts", host, shared_time(hosts.get<Time>(1)));
        }
    }
}

}  // namespace amble::cluster
