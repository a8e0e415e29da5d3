#pragma once

#include "results/crawl_report/downloads.hpp"

namespace amble::publish {

/// Drafts the pages of dead links, and then index.html.
void write_site_pages(const Material& material, const std::vector<Download>& downloads,
                      Destination& destination);

}  // namespace amble::publish
