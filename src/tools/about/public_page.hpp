#pragma once

#include "tools/about/conduct.hpp"
#include "tools/about/document.hpp"

namespace amble::about {

/// The page that the bot's User-Agent points to.
Document public_page(const Conduct& conduct);

/// The lines of robots.txt that keep this bot off a site.
std::string blocking_lines(std::string_view name);

}  // namespace amble::about
