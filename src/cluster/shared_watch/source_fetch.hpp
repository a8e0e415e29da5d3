#pragma once

#include "cluster/pg/connection.hpp"
#include "cluster/shared_watch/source_import.hpp"
#include "cluster/worker/messages.hpp"
#include "jobs/watch/source.hpp"

namespace amble::cluster {

/// Has the engine's thread call a step of the source's import.
using DispatchStep = std::function<void(std::function<void(SourceImport&)>)>;

/// Reads a source from the cluster's database, on the thread of `BatchSync`. A copy's record comes
/// only if `own`, a view of the worker's workspace, lacks it.
void fetch_source(pg::Connection& connection, Workspace& own, const watch::Source& source,
                  const DispatchStep& dispatch);

}  // namespace amble::cluster
