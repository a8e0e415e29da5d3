#include "cluster/schema/packer.hpp"

#include <fcntl.h>

#include "engine/store/bodies.hpp"
#include "engine/store/good_copies.hpp"
#include "engine/store/policy_snapshots.hpp"
#include "engine/store/restrictions.hpp"
#include "formats/url/url.hpp"
#include "jobs/crawl/traps/mirrors.hpp"
#include "jobs/crawl/traps/trap.hpp"

namespace amble::cluster {
namespace {

/// The row's columns `archive, archive_offset, archive_size`.
const sql::Table<std::optional<SharedPlace>> shared_places("", describe_shared_place);

}  // namespace

std::unordered_set<SiteId> Packer::pack(Batch& batch, const ChangeLog& changes) {
    const auto changed = database_.list<SiteId>("SELECT row FROM changed WHERE name = 'sites'");
    std::unordered_set<SiteId> sites(changed.begin(), changed.end());
    pages_table.each(database_, listed_by_id, [&](const PageRow& page) {
        const SiteId owner = mapping_.owner_of ? mapping_.owner_of(page) : page.site;
        pack_page(batch, page, owner);
        sites.insert(owner);
    });
    pack_traps(batch, sites);
    pack_log(batch);
    pack_robots(batch);
    for (const sql::AnyTable* table : changes.plain_tables()) {
        pack_plain(batch, *table);
    }
    return sites;
}

ArchiveKey Packer::key_of_archive(ArchiveId archive) const {
    return {mapping_.workspace.value + archive.value};
}

std::optional<SharedPlace> Packer::shared_place(const std::optional<ArchivePlace>& place) const {
    if (!place) {
        return std::nullopt;
    }
    const auto original = mapping_.original_of ? mapping_.original_of(*place) : std::nullopt;
    return original.value_or(
        SharedPlace{key_of_archive(place->archive), place->offset, place->size});
}

std::optional<std::string> Packer::record_at(const ArchivePlace& place) const {
    const auto file = File::open(workspace_.archives().path_of(place.archive), O_RDONLY);
    std::string record = file ? file->read_at(place.offset, place.size) : "";
    return size_of(record) == place.size ? std::optional(std::move(record)) : std::nullopt;
}

void Packer::pack_page(Batch& batch, const PageRow& page, SiteId owner) {
    SharedPage shared{mapping_.key_of_site(page.site), page, shared_place(page.place)};
    // The body's date is as its WARC record has it, so only this time moves to the other clock.
    shared.row.fetched_at += mapping_.clock_offset;
    if (auto body = page.notes.body ? find_body(database_, *page.notes.body) : std::nullopt) {
        shared.body = std::move(body->original);
    }
    const std::string links = load_links(database_, page.id);
    batch.add(shared_pages.fill("in_pages (owner, keeps_copy, links, {columns})"),
              mapping_.key_of_site(owner), find_good_copy(database_, page).has_value(),
              links.empty() ? std::nullopt : std::optional(sql::Blob{links}),
              shared_pages.values(shared));
}

void Packer::pack_traps(Batch& batch, std::unordered_set<SiteId>& sites) {
    using traps::mirrors_table;
    using traps::traps_table;
    // A trap that was forgotten goes without strikes.
    auto rows =
        database_.query(traps_table.fill("SELECT changed.site, row, {columns} FROM changed LEFT "
                                         "JOIN traps ON key = row WHERE name = 'traps'"));
    while (rows.next()) {
        const SiteId site = *sites.insert(rows.get<SiteId>(0)).first;
        batch.add(traps_table.fill("in_traps (site, key, {columns})"), mapping_.key_of_site(site),
                  rows.get<TrapKey>(1), traps_table.values(traps_table.read(rows, 2)));
    }
    mirrors_table.each(
        database_, listed_by_key,
        [&](const traps::Mirror& mirror) {
            const SiteId site = *sites.insert(site_of_origin(mirror.origin)).first;
            batch.add(mirrors_table.fill("in_mirrors (site, {columns})"),
                      mapping_.key_of_site(site), mirrors_table.values(mirror));
        },
        longest_indexed);
}

/// What was sent, where it is archived, and under what policy and restrictions.
void Packer::pack_log(Batch& batch) {
    const Duration offset = mapping_.clock_offset;
    requests_table.each(database_, listed_by_id, [&](const RequestRow& request) {
        batch.add_at(
            offset,
            requests_table.fill(
                "in_requests (worker, site, archive, archive_offset, archive_size, {columns})"),
            mapping_.worker_of(request.run), mapping_.key_of_site(request.site),
            shared_places.values(shared_place(request.place)), requests_table.values(request));
    });
    archives_table.each(database_, listed_by_id, [&](const ArchiveRow& file) {
        batch.add("in_archives (id, workspace, name, size)", key_of_archive(file.id),
                  mapping_.workspace, file.name, file.size);
    });
    auto policies =
        database_.query(policies_table.fill("SELECT run, {columns} FROM promises WHERE run IN "
                                            "(SELECT row FROM changed WHERE name = 'promises')"));
    while (policies.next()) {
        batch.add(policies_table.fill("in_promises (worker, {columns})"),
                  mapping_.worker_of(policies.get<RunId>(0)),
                  policies_table.values(policies_table.read(policies, 1)));
    }
    auto restrictions = database_.query(
        restrictions_table.fill("SELECT id, {columns} FROM changed CROSS JOIN restraints ON id = "
                                "row WHERE name = 'restraints'"));
    while (restrictions.next()) {
        batch.add_at(offset, restrictions_table.fill("in_restraints (worker, id, {columns})"),
                     batch.worker, restrictions.get<std::int64_t>(0),
                     restrictions_table.values(restrictions_table.read(restrictions, 1)));
    }
}

void Packer::pack_robots(Batch& batch) {
    auto rows = database_.query(
        robots_table.fill("SELECT row, status, archive, offset, size, {columns} FROM changed "
                          "CROSS JOIN robots ON robots.rowid = row LEFT JOIN "
                          "(SELECT id, status, archive, offset, size FROM requests) ON id = "
                          "request WHERE name = 'robots'"));
    while (rows.next()) {
        const RobotsRow reading = robots_table.read(rows, 5);
        const auto place = archive_place_at(rows, 2);
        const auto record = place ? record_at(*place) : std::nullopt;
        batch.add_at(mapping_.clock_offset,
                     robots_table.fill(
                         "in_robots (worker, site, id, status, is_archived, record, {columns})"),
                     mapping_.worker_of(reading.run),
                     mapping_.key_of_site(site_of_origin(reading.origin)),
                     rows.get<std::int64_t>(0), rows.get<std::optional<int>>(1), place.has_value(),
                     record ? std::optional(sql::Blob{*record}) : std::nullopt,
                     robots_table.values(reading));
    }
}

void Packer::pack_plain(Batch& batch, const sql::AnyTable& table) {
    for (auto rows = database_.query(table.fill(listed_by_key), longest_indexed); rows.next();) {
        batch.add_at(mapping_.clock_offset, table.fill("put_{table} ({columns})"),
                     sql::CopiedRow{table, rows});
    }
}

SiteId Packer::site_of_origin(std::string_view origin) const {
    return mapping_.site_of_host(Url::parse(origin).value().host());
}

}  // namespace amble::cluster
