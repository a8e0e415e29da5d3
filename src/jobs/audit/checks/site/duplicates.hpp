#pragma once

#include <string>
#include <string_view>

#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {

/// Notes each page whose title, description or h1 another has too. The later pages of a paginated
/// series are left out.
void note_repeats(const Site& site, SiteNotes& notes, std::string Snapshot::* field,
                  std::string_view field_name);

/// Notes each page whose visible text another has too.
void note_copies(const Site& site, SiteNotes& notes);

/// Notes each page whose main text is much like that of another, which is not its exact copy. A
/// page is compared with at most 256 others, however many are alike.
void note_near_copies(const Site& site, SiteNotes& notes);

}  // namespace amble::audit
