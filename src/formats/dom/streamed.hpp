#pragma once

#include <string>

namespace amble::dom {

/// React streams a page by sending a placeholder, and later its content in a hidden element with a
/// script that moves it there. This does to the source what those scripts would do, in linear time.
/// It works on the source since a placeholder ends at a comment, which a tree does not have.
std::string with_chunks_in_place(std::string utf8);

}  // namespace amble::dom
