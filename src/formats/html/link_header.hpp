#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace amble::html {

/// One link of a Link header (RFC 8288). A parameter that it lacks is empty.
struct HeaderLink {
    /// Not yet resolved.
    std::string target;
    /// In lower case.
    std::string rel;
    std::string type;
    std::string hreflang;
};

std::vector<HeaderLink> read_link_header(std::string_view value);

}  // namespace amble::html
