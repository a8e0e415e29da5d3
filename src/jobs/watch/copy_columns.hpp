#pragma once

#include "engine/loop/stored_copy.hpp"

namespace amble::watch {

/// The columns of a page's or a sitemap's last good response. A cluster has a place of its own.
inline void describe_copy(sql::Columns& column, StoredCopy& copy) {
    if (!column.in_cluster()) {
        describe_place(column, copy.place);
    }
    column("copy_url", copy.url);
    column("etag", copy.etag, sql::Text::raw);
    column("last_modified", copy.last_modified, sql::Text::raw);
    column("copied_at", copy.fetched_at);
    column("digest", copy.payload_digest);
    column("truncated", copy.truncated);
}

/// Keeps `amble prune` off a response for as long as it keeps a revisit record made at `at`.
inline void note_revisit(sql::Database& database, const StoredCopy& copy, Time at) {
    database.run("INSERT OR REPLACE INTO revisited VALUES (?, ?, ?)", copy.place.archive,
                 copy.place.offset, at);
}

}  // namespace amble::watch
