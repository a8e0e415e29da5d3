#pragma once

#include <optional>

#include "engine/loop/stored_copy.hpp"

// The columns that hold a `StoredCopy`. Macros, since SQL must be a literal.
#define COPY_COLUMNS \
    "copy_url, etag, last_modified, copied_at, digest, truncated, archive, offset, size"
#define SET_COPY_COLUMNS "SET (" COPY_COLUMNS ") = (?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?"

namespace amble::watch {

/// Reads `COPY_COLUMNS`, starting at `column`.
inline std::optional<StoredCopy> stored_copy_at(const sql::Query& row, int column) {
    const std::optional<ArchivePlace> place = archive_place_at(row, column + 6);
    if (!place) {
        return std::nullopt;
    }
    return StoredCopy{.url = row.get<std::string>(column),
                      .etag = row.get<std::string>(column + 1),
                      .last_modified = row.get<std::string>(column + 2),
                      .fetched_at = row.get<Time>(column + 3),
                      .payload_digest = row.get<std::string>(column + 4),
                      .truncated = row.get<bool>(column + 5),
                      .place = *place};
}

/// `update` ends with `SET_COPY_COLUMNS`.
template <class RowId>
void save_copy(sql::Database& database, sql::Literal update, RowId row, const StoredCopy& copy) {
    database.run(update, copy.url, sql::Blob{copy.etag}, sql::Blob{copy.last_modified},
                 copy.fetched_at, copy.payload_digest, copy.truncated, copy.place.archive,
                 copy.place.offset, copy.place.size, row);
}

/// Keeps `amble prune` off a response for as long as it keeps a revisit record made at `at`.
inline void note_revisit(sql::Database& database, const StoredCopy& copy, Time at) {
    database.run("INSERT OR REPLACE INTO revisited VALUES (?, ?, ?)", copy.place.archive,
                 copy.place.offset, at);
}

}  // namespace amble::watch
