#pragma once

#include <functional>
#include <string_view>

namespace amble {

/// What a result may name and count. By default, everything.
struct UrlFilter {
    using Test = std::function<bool(std::string_view)>;

    Test passes_url = [](std::string_view /*url*/) { return true; };
    /// Takes a site's name, which is a host or a registrable domain.
    Test passes_site = [](std::string_view /*site*/) { return true; };
};

/// The host of an absolute URL in its normal form, without parsing all of it.
constexpr std::string_view host_in(std::string_view url) {
    const std::size_t start = url.find("//");
    const std::string_view rest = start == std::string_view::npos ? url : url.substr(start + 2);
    return rest.substr(0, rest.starts_with('[') ? rest.find(']') + 1 : rest.find_first_of(":/"));
}

}  // namespace amble
