#pragma once

#include "cluster/read/snapshot.hpp"
#include "results/export/row_writer.hpp"

// The tables of `amble export --cluster`. They have a workspace's fields, and then their own.
namespace amble::cluster {

/// These three are in no order, which spares the database a sort of all its pages.
void export_pages(Snapshot& snapshot, RowWriter& writer);
void export_assets(Snapshot& snapshot, RowWriter& writer);
void export_links(Snapshot& snapshot, RowWriter& writer);

void export_sites(Snapshot& snapshot, RowWriter& writer);
/// In the order sent, whichever worker sent them.
void export_requests(Snapshot& snapshot, RowWriter& writer);
/// The latest visit's, or those of all.
void export_changes(Snapshot& snapshot, bool all, RowWriter& writer);
void export_dead_links(Snapshot& snapshot, RowWriter& writer);

}  // namespace amble::cluster
