#pragma once

#include <optional>

#include "formats/url/url.hpp"
#include "jobs/crawl/traps/trap.hpp"

namespace amble::why {

/// The closed trap for which a crawl would pass over this queued URL. The crawl's own rules judge
/// it, since a URL's shape does not tell a calendar's future from an archive's past.
std::optional<traps::Trap> trap_holding(sql::Database& database, const Url& url,
                                        std::optional<int> limit);

}  // namespace amble::why
