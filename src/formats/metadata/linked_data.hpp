#pragma once

#include <span>

#include "formats/metadata/metadata.hpp"

namespace amble::metadata {

/// What schema.org's terms in these JSON-LD scripts say of the page's article, or failing that of
/// the page. A script that is no JSON is passed over. The canonical is never set.
Metadata read_linked_data(std::span<const dom::Node> scripts);

}  // namespace amble::metadata
