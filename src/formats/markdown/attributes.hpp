#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "formats/dom/node.hpp"
#include "formats/url/url.hpp"

// What Markdown takes from an element's attributes.
namespace amble::markdown {

/// Absolute, and with its fragment. Empty if it is none that a reader could safely follow.
std::string address_of_link(dom::Node link, const std::optional<Url>& base);
/// Also that of an image which a script would load later. Empty for a tracking pixel.
std::string address_of_image(dom::Node image, const std::optional<Url>& base);

/// As the usual highlighters mark it on or near a `pre`. Empty if none does.
std::string language_of_code(dom::Node listing);

/// The number that an attribute such as `colspan` starts with, up to `most`.
std::optional<std::size_t> number_in(dom::Node element, std::string_view attribute,
                                     std::size_t most);

}  // namespace amble::markdown
