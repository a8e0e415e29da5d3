#pragma once

#include <string>
#include <vector>

#include "base/hash.hpp"
#include "base/temp_folder.hpp"
#include "engine/store/archives.hpp"
#include "engine/store/request_log.hpp"

namespace amble::fsck {

/// Bytes that are no whole record.
struct Damage {
    warc::Span span;
    /// Of the response that lay there, if the request record after it tells.
    std::string url;
};

/// An archive as it lies on the disk.
struct ScannedArchive {
    /// Relative to the workspace.
    std::string name;
    /// The number in its name, unless another file has that.
    ArchiveId id;
    Bytes size;
    std::vector<Damage> damage;
};

/// What a workspace's archives hold, read from end to end and without its database. It lies in a
/// temporary database, since they may hold more records than memory would. Methods throw `Failure`.
///
///     exchanges   a row for each response, revisit or metadata record; see catalog.cpp
///     info        the fields of the `warcinfo` records, by run
class Catalog {
public:
    explicit Catalog(Path workspace);

    const Path& workspace() const { return workspace_; }
    const std::vector<ScannedArchive>& files() const { return files_; }
    /// Null if there is no such file.
    const ScannedArchive* find(std::string_view name) const;
    Path path_of(ArchiveId archive) const;
    std::uint64_t records() const { return records_; }

    /// Forgets what has been cut off the files since they were read.
    void notice_cuts();

    /// The values of a `warcinfo` field in all runs, oldest first, or only in the latest.
    std::vector<std::string> info(std::string_view name);
    std::vector<std::string> latest_info(std::string_view name);

    /// The most commits of the database that any record has noted.
    std::int64_t most_commits();
    /// The latest visit or audit that asked for a page.
    std::int64_t last_round();
    /// Each with the times of its first and last request.
    std::vector<RunRow> runs();

    sql::Database& database() { return database_; }
    /// For other temporary files.
    const Path& scratch() const { return scratch_.path(); }

private:
    void read(ScannedArchive& file);
    void add_info(const warc::Record& warcinfo);
    void add_exchange(const ScannedArchive& file, const warc::Record& record);
    /// False if the response that it belongs to is not in the catalog.
    bool add_request(const ScannedArchive& file, const warc::Record& request);
    void add_notes(std::int64_t exchange, const warc::Notes& notes);

    Path workspace_;
    TempFolder scratch_;
    sql::Database database_;
    std::vector<ScannedArchive> files_;
    StringMap<std::size_t> by_name_;
    std::unordered_map<ArchiveId, std::size_t> by_id_;
    std::uint64_t records_ = 0;
    /// The latest in the file that is being read. An exchange whose notes are damaged is taken to
    /// share them.
    RunId run_;
    std::int64_t round_ = 0;
};

}  // namespace amble::fsck
