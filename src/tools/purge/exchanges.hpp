#pragma once

#include <vector>

#include "engine/store/record_moves.hpp"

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

/// Makes the workspace's next archive say what `archive` says about who made it.
void describe_like(Workspace& workspace, ArchiveId archive);

}  // namespace amble::purge
