#pragma once

#include <string>

#include "formats/dom/document.hpp"

// What a page shows its readers about who wrote it and when. Comments, sidebars and menus name
// other people and days, so they do not count.
namespace amble::metadata {

std::string shown_author(const dom::Document& document);
/// As `day_of` gives it.
std::string shown_day(const dom::Document& document);

}  // namespace amble::metadata
