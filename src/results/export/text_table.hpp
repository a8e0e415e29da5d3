#pragma once

#include "results/export/page_text.hpp"
#include "results/export/row_writer.hpp"
#include "results/export/url_filter.hpp"

namespace amble {

struct CorpusOptions {
    bool with_markdown = false;
    /// One row for each main text.
    bool unique = false;
    /// Every stored version, and not just each page's latest good one.
    bool all_versions = false;
};

/// A row for each page that was served and has text, and for each stored document. It reads them on
/// all cores, and writes them in the order in which they were first stored.
void export_text(Workspace& workspace, TextPart part, RowWriter& writer,
                 const UrlFilter& url_filter = {}, CorpusOptions options = {});

}  // namespace amble
