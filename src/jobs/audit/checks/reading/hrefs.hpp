#pragma once

#include <string>
#include <string_view>

#include "jobs/audit/checks/reading/references.hpp"

// What is wrong with the way a link is written. Each result completes a sentence about the link,
// and is empty if nothing is.
namespace amble::audit {

/// "is no valid URL", or "has a misspelt scheme".
std::string_view malformation_of(const Reference& link);

/// How `element` takes a visitor elsewhere in a way that a crawler cannot follow.
std::string uncrawlable_navigation(dom::Node element);

/// Whether `fragment` is meant to match an id. "top", routes, parameters and text directives are
/// for the browser or a script.
bool names_an_element(std::string_view fragment);

}  // namespace amble::audit
