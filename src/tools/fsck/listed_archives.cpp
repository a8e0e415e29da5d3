#include "tools/fsck/listed_archives.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace amble::fsck {
namespace {

std::vector<Damage> damage_within(const ScannedArchive* file, Bytes committed) {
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

ListedArchives::ListedArchives(Workspace& workspace, const Catalog& catalog) {
    for (const auto& [id, name, size] : load_archives(workspace.database())) {
        ListedArchive& archive = archives_[id] = {id, name, size};
        archive.file = catalog.find(archive.name);
        archive.damage = damage_within(archive.file, archive.committed);
        archive.known_damage = workspace.archives().damage_in(archive.id);
        lengths_.emplace(archive.name, archive.committed);
    }
}

const ScannedArchive* ListedArchives::file_of(ArchiveId archive) const {
    const auto found = archives_.find(archive);
    return found == archives_.end() ? nullptr : found->second.file;
}

std::optional<Bytes> ListedArchives::committed_length(const ScannedArchive& file) const {
    const auto found = lengths_.find(file.name);
    return found == lengths_.end() ? std::nullopt : std::optional(found->second);
}

bool ListedArchives::is_lost(const ArchivePlace& place) const {
    const auto found = archives_.find(place.archive);
    if (found == archives_.end()) {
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

bool claim_record(Catalog& catalog, ArchiveId file, const PlacedRow& row) {
    return catalog.database().value<bool>(
        "UPDATE exchanges SET has_row = has_row OR ?4 WHERE archive = ?1 AND offset = ?2 "
        "AND size = ?3 AND (NOT ?4 OR url = ?5) AND ?6 IN ('', digest) RETURNING 1",
        file, row.place.offset, row.place.size, row.is_request, row.url, row.digest);
}

}  // namespace amble::fsck
