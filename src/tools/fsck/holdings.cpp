#include "tools/fsck/holdings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace amble::fsck {
namespace {

std::vector<Damage> damage_within(const Survey* file, Bytes committed) {
    std::vector<Damage> within;
    for (Damage damage : file ? file->damage : std::vector<Damage>()) {
        if (damage.span.offset < committed) {
            damage.span.size = std::min(damage.span.end(), committed) - damage.span.offset;
            within.push_back(std::move(damage));
        }
    }
    if (const Bytes present = file ? file->size : Bytes(); present < committed) {
        if (within.empty() || within.back().span.end() != present) {
            within.push_back({{present, {}}});
        }
        within.back().span.size += committed - present;
    }
    return within;
}

}  // namespace

Holdings::Holdings(Workspace& workspace, const Catalog& catalog) {
    for (auto rows = workspace.database().query("SELECT id, name, size FROM archives");
         rows.next();) {
        Holding& holding = holdings_[rows.get<ArchiveId>(0)];
        rows.read(holding.id, holding.name, holding.committed);
        holding.file = catalog.find(holding.name);
        holding.damage = damage_within(holding.file, holding.committed);
        holding.known_damage = workspace.archives().damage_in(holding.id);
        lengths_.emplace(holding.name, holding.committed);
    }
}

const Survey* Holdings::file_of(ArchiveId archive) const {
    const auto found = holdings_.find(archive);
    return found == holdings_.end() ? nullptr : found->second.file;
}

std::optional<Bytes> Holdings::committed_length(const Survey& file) const {
    const auto found = lengths_.find(file.name);
    return found == lengths_.end() ? std::nullopt : std::optional(found->second);
}

bool Holdings::is_lost(const ArchivePlace& place) const {
    const auto found = holdings_.find(place.archive);
    if (found == holdings_.end()) {
        return false;
    }
    const std::vector<Damage>& damage = found->second.damage;
    const auto first = std::ranges::partition_point(
        damage, [&](const Damage& one) { return one.span.end() <= place.offset; });
    return first != damage.end() && first->span.holds(place.offset);
}

bool is_a_workers(Workspace& workspace) {
    return !workspace.fact<std::string>("cluster").empty();
}

std::string describe(std::string_view archive, const Damage& damage, bool is_at_end) {
    const std::string at = format_count(damage.span.offset.count);
    if (is_at_end) {
        return fmt::format("{} is torn or damaged from byte {} to its end", archive, at);
    }
    return fmt::format(
        "{} has {} of damage at byte {}{}{}", archive, format_bytes(damage.span.size), at,
        damage.url.empty() ? "" : ", in the response for ", shortened(damage.url, 200));
}

void each_placed_row(sql::Database& database, const std::function<void(const PlacedRow&)>& visit) {
    auto rows = database.query(R"(
        SELECT * FROM (
            SELECT archive, offset, size, url, '', TRUE FROM requests
            UNION ALL SELECT archive, offset, size, pages.url, digest, FALSE
                FROM pages LEFT JOIN bodies ON bodies.id = body
            UNION ALL SELECT archive, offset, size, '', digest, FALSE
                FROM good_copies LEFT JOIN bodies ON bodies.id = body
            UNION ALL SELECT archive, offset, size, url, digest, FALSE FROM watched
            UNION ALL SELECT archive, offset, size, url, digest, FALSE FROM sitemaps
            UNION ALL SELECT archive, offset, size, '', '', FALSE FROM versions
            UNION ALL SELECT archive, offset, size, '', payload_digest, FALSE FROM page_copies
            UNION ALL SELECT archive, offset, size, '', '', FALSE FROM receipts)
        WHERE archive NOT NULL)");
    for (PlacedRow row; rows.next();) {
        rows.read(row.place.archive, row.place.offset, row.place.size, row.url, row.digest,
                  row.is_request);
        visit(row);
    }
}

bool claim_record(Catalog& catalog, ArchiveId file, const PlacedRow& row) {
    return catalog.database().value<bool>(
        "UPDATE exchanges SET has_row = has_row OR ?4 WHERE archive = ?1 AND offset = ?2 "
        "AND size = ?3 AND (NOT ?4 OR url = ?5) AND ?6 IN ('', digest) RETURNING 1",
        file, row.place.offset, row.place.size, row.is_request, row.url, row.digest);
}

}  // namespace amble::fsck
