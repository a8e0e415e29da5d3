#pragma once

#include <atomic>

#include "engine/loop/log.hpp"
#include "engine/store/workspace.hpp"
#include "jobs/watch/notify/message.hpp"
#include "jobs/watch/visit_rows.hpp"
#include "jobs/watch/watch_settings.hpp"

// Messages are written with their visit, and deleted once delivered. A crash in between sends one
// twice, under the same id, and never loses one.
namespace amble::watch {

/// Messages that are not yet delivered. Without the column `id`.
extern const sql::Table<Message> outbox_table;

/// Puts a message in the outbox for each channel that has news which it was not told, or whose
/// heartbeat is due. Call it before the visit's problems are saved. `counts` is by site.
void post_digest(sql::Database& database, const WatchSettings& settings, VisitRow& visit,
                 const StringMap<VisitCounts>& counts);

/// The arguments must outlive it.
DeliveryOptions delivery_options(const Settings& settings, const std::atomic<bool>& interrupt);

/// Sends the waiting messages, oldest first, and warns of those that stay. A webhook that fails
/// gets no more of them.
void deliver_outbox(Workspace& workspace, const WatchSettings& settings,
                    const DeliveryOptions& options, Log& log);

}  // namespace amble::watch
