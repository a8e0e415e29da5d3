#pragma once

#include <expected>
#include <string>
#include <vector>

#include "engine/net/ip_address.hpp"

namespace amble {

struct LookupFailure {
    /// The name does not exist, as opposed to there being no answer.
    bool no_such_host = false;
    std::string cause;
};

/// A host's addresses, the one to try first at the front. Never empty.
using Lookup = std::expected<std::vector<IpAddress>, LookupFailure>;

}  // namespace amble
