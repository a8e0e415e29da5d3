#pragma once

#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {

/// Notes each page for which its headers, its meta tags, robots.txt and tdmrep.json do not all
/// give one answer on AI training, or on search.
void note_conflicting_signals(const Site& site, SiteNotes& notes);

}  // namespace amble::audit
