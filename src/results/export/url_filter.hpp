#pragma once

#include <functional>
#include <string_view>

#include "engine/store/site_keys.hpp"

namespace amble {

/// What a result may name and count. By default, everything.
struct UrlFilter {
    using Test = std::function<bool(std::string_view)>;

    Test passes_url = [](std::string_view /*url*/) { return true; };
    /// Takes a site's name, which is a host or a registrable domain.
    Test passes_site = [](std::string_view /*site*/) { return true; };
};

}  // namespace amble
