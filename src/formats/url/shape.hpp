#pragma once

#include <cstddef>
#include <string>

#include "formats/url/url.hpp"

// Groups URLs that are likely to give the same kind of page.
namespace amble {

constexpr std::size_t most_folders_in_a_shape = 3;

/// "/shop/#/*" for "/shop/17/boots". "#" stands for a segment with a digit, "*" for the last name
/// or for all deeper segments, and a final "?" for a query.
std::string shape_of(const Url& url);

/// What the URLs that one template of a site serves have in common, with the host. Unlike a shape,
/// it tells queries apart by the names of their parameters and by their verbs, and a wiki's pages
/// by their namespaces: "example.org/index.php?action=history&title", "example.org/wiki/Talk:*".
std::string family_of(const Url& url);

}  // namespace amble
