#pragma once

#include "cluster/pg/connection.hpp"
#include "formats/url/url.hpp"
#include "jobs/crawl/traps/trap.hpp"

namespace amble::cluster {

/// As `why::trap_holding`, from the rows of the URL's site.
std::optional<traps::Trap> trap_holding(pg::Connection& connection, const Url& url,
                                        std::optional<int> limit);

}  // namespace amble::cluster
