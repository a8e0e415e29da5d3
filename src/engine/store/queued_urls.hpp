#pragma once

#include "engine/store/frontier.hpp"
#include "engine/store/site_keys.hpp"

// Questions about what waits in a workspace's `frontier`, or in a cluster's `urls` and `inbox`.
namespace amble {

struct FoundUrl {
    /// For a workspace, it holds the site's id.
    SiteKey site;
    Provenance provenance;
};

/// These two also give a cluster's URLs that were queued once and are done.
std::optional<FoundUrl> find_queued(sql::Connection& database, std::string_view url);
/// Those that hold `text`. A cluster looks only at `sites`.
void each_queued(sql::Connection& database, const SiteKeys& sites, std::string_view text,
                 const std::function<void(std::string_view url, int depth)>& visit);

bool has_queued_batches(sql::Database& database);
/// A workspace's batches, oldest first.
void each_queued_batch(
    sql::Database& database,
    const std::function<void(BatchId, SiteId, const Provenance&, std::string_view urls)>& visit);

}  // namespace amble
