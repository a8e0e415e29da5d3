#pragma once

#include <string>

#include "formats/dom/node.hpp"

namespace amble::dom {

/// What an image, an icon or a checkbox says to a reader. Empty for any other element, and for
/// decoration. One that `fills_a_cell` is never decoration, so it gets a name even without a label.
std::string name_of_picture(Node element, bool fills_a_cell);

}  // namespace amble::dom
