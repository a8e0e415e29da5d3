#pragma once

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

constexpr std::string_view last_posted_fact = "last_posted_at";

/// If the visit has news that nobody was told, or a heartbeat is due, puts a message for each
/// channel in the outbox. Call it before the visit's problems are saved.
void post_digest(Workspace& workspace, const WatchSettings& settings, VisitRow& visit);

/// Tries each waiting message once, oldest first, and warns of those that stay.
void deliver_outbox(Workspace& workspace, const std::vector<Channel>& channels,
                    const DeliveryOptions& options, Log& log);

}  // namespace amble::watch
