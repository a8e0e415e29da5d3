#pragma once

#include <vector>

#include "engine/store/workspace.hpp"

namespace amble::purge {

/// Where the records of one request lie in an archive.
struct Exchange {
    Bytes offset;
    Bytes size;
    /// Its URL is in the temporary table `purged`, or its place in `superseded`.
    bool is_dropped = false;
};

/// In the order of the file.
std::vector<Exchange> exchanges_in(sql::Database& database, ArchiveId archive);

/// Throws `Failure` if the archive ends too soon.
std::string read_whole(const Path& archive, Bytes offset, Bytes size);

/// Makes the workspace's next archive say what `archive` says about who made it.
void describe_like(Workspace& workspace, ArchiveId archive);

/// Appends whole records to the workspace's newest archive, which it begins if need be.
ArchivePlace append_records(Workspace& workspace, std::string_view members);

}  // namespace amble::purge
