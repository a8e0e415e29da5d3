#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/settings/pattern.hpp"

namespace amble::audit {

/// A named section of a site.
struct Segment {
    std::string name;
    Pattern pattern;

    /// Reads NAME=RE.
    static Result<Segment> parse(std::string_view text);
};

/// The name of the first whose pattern is found in the URL or in its path and query, or empty.
std::string_view segment_of(const std::vector<Segment>& segments, std::string_view url);

}  // namespace amble::audit
