#pragma once

#include <string>
#include <string_view>

#include "engine/net/ip_address.hpp"

namespace amble {

/// A DNS answer that the user gave.
struct FixedAnswer {
    /// A host, or with `is_suffix` the ending of any number of them.
    std::string name;
    bool is_suffix = false;
    IpAddress address;

    /// "HOST=ADDRESS" or "*.SUFFIX=ADDRESS"
    static Result<FixedAnswer> parse(std::string_view text);

    bool matches(std::string_view host) const {
        return is_suffix ? host.ends_with(name) : host == name;
    }
};

}  // namespace amble
