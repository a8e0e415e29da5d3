#pragma once

#include <string>

#include "settings/config.hpp"

namespace amble {

/// Who amble says it is.
struct Identity {
    /// The robots.txt token.
    std::string name = "Amble";
    /// Empty if none was given.
    std::string contact;
    std::string user_agent;
};

Identity read_identity(const Values& values);

}  // namespace amble
