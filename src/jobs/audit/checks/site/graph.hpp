#pragma once

#include <vector>

#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {

/// Whether a visitor gets to another page this way.
constexpr bool is_navigation(ReferenceKind kind) {
    return kind <= ReferenceKind::script_redirect || kind == ReferenceKind::frame;
}

/// Fills in `Standing::depth`.
void measure_depths(const Site& site, std::vector<Standing>& standings);
/// Fills in `Standing::outlinks` and `Standing::link_score`.
void score_links(const Site& site, std::vector<Standing>& standings);

}  // namespace amble::audit
