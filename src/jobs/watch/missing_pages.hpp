#pragma once

#include "jobs/watch/page_update.hpp"

namespace amble::watch {

/// Once a site's pages have been asked for, decides what their 404s mean. A few are gone. If they
/// are all that the site said, it is down, until it has said so for three visits.
/// `has_lost_its_sitemaps` is a further sign of that.
void settle_missing_pages(sql::Database& database, SourceId source, const PageSetting& setting,
                          bool has_lost_its_sitemaps, Time now);

}  // namespace amble::watch
