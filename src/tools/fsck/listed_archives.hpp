#pragma once

#include <map>
#include <ranges>

#include "engine/store/placed_rows.hpp"
#include "engine/store/workspace.hpp"
#include "tools/fsck/catalog.hpp"

// What a database expects of the archives.
namespace amble::fsck {

/// An archive that the database names.
struct ListedArchive {
    ArchiveId id;
    std::string name;
    Bytes committed;
    /// Null if it is missing.
    const ScannedArchive* file = nullptr;
    /// Within the committed length, and with whatever of that the file lacks.
    std::vector<Damage> damage;
    /// To an earlier repair.
    std::vector<warc::Span> known_damage;
};

class ListedArchives {
public:
    ListedArchives(Workspace& workspace, const Catalog& catalog);

    auto all() const { return std::views::values(archives_); }
    /// Null if the archive is unknown or missing.
    const ScannedArchive* file_of(ArchiveId archive) const;
    /// Nothing if the database does not name the file.
    std::optional<Bytes> committed_length(const ScannedArchive& file) const;
    /// Whether the place lies in a missing or damaged part of an archive.
    bool is_lost(const ArchivePlace& place) const;

private:
    std::map<ArchiveId, ListedArchive> archives_;
    StringMap<Bytes> lengths_;
};

/// Whether its pages are listed in a cluster's database, of which its own is only a working copy.
bool is_a_workers(Workspace& workspace);

std::string describe(std::string_view archive, const Damage& damage, bool is_at_end);

/// Whether that file has the row's record. A row of the request log also marks it as `has_row`.
bool claim_record(Catalog& catalog, ArchiveId file, const PlacedRow& row);

}  // namespace amble::fsck
