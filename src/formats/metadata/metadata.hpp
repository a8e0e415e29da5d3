#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/dom/document.hpp"
#include "formats/url/url.hpp"

namespace amble::metadata {

/// What a page says about itself. Each is one line, and is empty if the page does not say.
struct Metadata {
    /// Several are parted by "; ".
    std::string author;
    /// As `day_of` gives it.
    std::string published;
    std::string description;
    /// An absolute URL.
    std::string canonical;

    bool operator==(const Metadata&) const = default;
};

/// Takes each from JSON-LD, `meta` and `link` elements, or failing those from the page's byline,
/// its `time` elements and its URL. It takes linear time.
Metadata read(const dom::Document& document, const std::optional<Url>& url);

/// What the page's relative addresses are resolved against: its `base` element's, or else `url`.
std::optional<Url> base_of(const dom::Document& document, const std::optional<Url>& url);

/// "2024-05-01": the day that a date or time names, in its own time zone. Empty if it names none.
std::string day_of(std::string_view written);

}  // namespace amble::metadata
