#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/net/http.hpp"
#include "engine/store/sqlite.hpp"
#include "engine/warc/archive_file.hpp"
#include "engine/warc/reader.hpp"
#include "engine/warc/record_reader.hpp"

namespace amble {

using ArchiveId = Id<struct ArchiveTag, std::int64_t>;

/// Where a record's gzip member lies.
struct ArchivePlace {
    ArchiveId archive;
    Bytes offset;
    Bytes size;
};

/// A workspace's columns `archive, offset, size`.
void describe_place(sql::Columns& column, ArchivePlace& place);

struct ArchiveRow {
    ArchiveId id;
    /// Relative to the workspace.
    std::string name;
    /// Bytes past this were never committed.
    Bytes size;
};

extern const sql::Table<ArchiveRow> archives_table;
/// In order of their numbers.
std::vector<ArchiveRow> load_archives(sql::Database& database);
ArchiveId next_archive_id(sql::Database& database);
/// A file whose size is set to 0 is deleted by the next `Archives::repair`.
void set_archive_size(sql::Database& database, ArchiveId archive, Bytes size);

/// The number in the name that amble gives an archive. Nothing for any other name.
std::optional<ArchiveId> id_in_name(const Path& archive);
/// The files under a workspace's `warc` folder that have such a name, relative to the workspace,
/// in order of their numbers.
std::vector<Path> find_archives(const Path& workspace);

/// A workspace's WARC files. The database holds the committed length of each, and a file is on
/// disk up to that length before the database says so: whatever lies past it can be cut off.
class Archives {
public:
    Archives(Path workspace, sql::Database& database)
        : workspace_(std::move(workspace)), database_(database) {}

    /// Cuts every file back to its committed length. Returns what the user should be told.
    std::vector<std::string> repair();
    /// The first file that holds what was committed, yet is unknown to the database, which says
    /// that it had `commits`. A copy from a backup does that, and so does one that lost its log.
    std::optional<Path> ahead_of_database(std::int64_t commits) const;

    /// The damage that `amble fsck --repair` has dealt with, in order.
    std::vector<warc::Span> damage_in(ArchiveId archive) const;
    void set_damage(ArchiveId archive, const std::vector<warc::Span>& damage);

    /// What each new file says about itself, and the size at which the next begins.
    void describe(std::vector<Header> warcinfo, Bytes rotate_at);

    bool needs_new_file() const { return !file_ || file_->size() >= rotate_at_; }
    /// A file is named in the database, and that is committed, before it is made. A crash thus
    /// leaves no file that `repair` does not know.
    void name_new_file(Time now);
    void open_new_file(Time now);

    ArchivePlace append(std::string_view members);
    /// Syncs the open file and writes its length into the open transaction.
    void prepare_commit();
    void close() { file_.reset(); }

    Result<warc::StoredResponse> read(const ArchivePlace& place);
    Path path_of(ArchiveId archive) const;
    /// Of all files, as committed.
    Bytes total_size() const;

private:
    Path workspace_;
    sql::Database& database_;
    std::vector<Header> warcinfo_;
    Bytes rotate_at_ = Bytes::unlimited();
    ArchiveId current_;
    std::optional<warc::ArchiveFile> file_;
};

/// Reads the columns `archive, offset, size`, starting at `column`.
std::optional<ArchivePlace> archive_place_at(const sql::Query& row, int column);

}  // namespace amble
