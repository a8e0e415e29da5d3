#pragma once

#include "results/export/page_text.hpp"
#include "results/export/row_writer.hpp"
#include "results/export/url_filter.hpp"

namespace amble {

/// A row for each page that was served and has text.
void export_text(Workspace& workspace, TextPart part, RowWriter& writer,
                 const UrlFilter& url_filter = {});

}  // namespace amble
