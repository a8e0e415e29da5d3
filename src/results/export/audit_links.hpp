#pragma once

#include "results/export/tables.hpp"

// The tables of `amble export` on where an audit's links and redirects lead.
namespace amble {

/// `links`, with each target's status, and each link's fragment and place.
void export_audited_links(Workspace& workspace, const ExportOptions& options, RowWriter& writer);

/// A row for each link that the checks found broken, with its page and its text.
void export_broken_links(Workspace& workspace, const ExportOptions& options, RowWriter& writer);

/// The URLs of the redirect map, and any others that redirect, each with where it ends.
void export_redirects(Workspace& workspace, const ExportOptions& options, RowWriter& writer);

}  // namespace amble
