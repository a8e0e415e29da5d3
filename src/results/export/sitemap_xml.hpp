#pragma once

#include "engine/store/workspace.hpp"
#include "results/export/row_writer.hpp"

namespace amble {

/// How many sitemaps the latest audit's indexable pages fill, at 50,000 each. At least 1.
int count_sitemap_parts(Workspace& workspace);

/// One of them, counted from 1. A page has a date only if the site's own sitemap gave it one.
void export_sitemap(Workspace& workspace, int part, const TextSink& sink);

}  // namespace amble
