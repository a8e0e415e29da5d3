#pragma once

#include <functional>

#include "jobs/replay/exchange.hpp"
#include "tools/fsck/catalog.hpp"

namespace amble::fsck {

/// Gives each exchange its number in the new request log. Call it first.
void number_requests(Catalog& catalog);

/// Run by run, in the order archived; but a run's sitemaps come first.
void each_exchange(Catalog& catalog, const std::function<void(Exchange&)>& visit);

}  // namespace amble::fsck
