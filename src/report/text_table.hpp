#pragma once

#include "corpus/page_text.hpp"
#include "corpus/sieve.hpp"
#include "report/row_writer.hpp"

namespace amble {

/// A row for each page that was served and has text.
void export_text(Workspace& workspace, TextPart part, RowWriter& writer, const Sieve& sieve = {});

}  // namespace amble
