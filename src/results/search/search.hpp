#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "base/time.hpp"
#include "results/export/row_writer.hpp"

// Full-text search of any job's workspace. The index is a database of its own, which searches
// alone write, so a running job neither waits for it nor pays for it.
namespace amble::search {

struct Hit {
    std::string url;
    std::string title;
    /// An ISO 639 code, or empty.
    std::string language;
    Time fetched_at;
    /// One printable line, in pieces: plain text and words that matched, in turn, plain first.
    std::vector<std::string> snippet;
};

struct Request {
    /// As typed in a search box: words, "a phrase", prefix*, a OR b, NOT word, site:HOST, lang:en.
    std::string query;
    std::optional<std::uint64_t> limit;
    std::uint64_t offset = 0;
    /// Index for no longer than this, then search what there is. The next search goes on.
    std::optional<Duration> most_indexing;
    /// Called now and then while indexing takes long, with the pages done and to do.
    std::function<void(std::uint64_t, std::uint64_t)> progress;
};

struct Outcome {
    /// However few of them `limit` let through.
    std::uint64_t matches = 0;
    /// The pages that were searched.
    std::uint64_t indexed = 0;
    /// False if `most_indexing` ran out first.
    bool is_current = true;
    std::vector<std::string> warnings;
};

/// Brings the index up to date, then calls `visit` for each hit, best first. Any number of threads
/// and processes may do so at once. Throws `Failure`.
Outcome find(const Path& workspace, const Request& request,
             const std::function<void(const Hit&)>& visit);

/// Deletes the index, which holds a copy of the pages' text. The next search makes a new one.
void delete_index(const Path& workspace);

/// Fails if there is an index, and it is damaged.
Result<> check_index(const Path& workspace);

/// The fields of `amble search --json`.
void begin_hits(RowWriter& writer);
void write_hit(RowWriter& writer, const Hit& hit);

}  // namespace amble::search
