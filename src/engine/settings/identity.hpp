#pragma once

#include <string>

#include "engine/net/bot_auth.hpp"
#include "engine/settings/config.hpp"

namespace amble {

/// Who amble says it is.
struct Identity {
    /// The robots.txt token.
    std::string name = "Amble";
    /// These two are empty if none was given.
    std::string contact;
    std::string info_url;
    std::string user_agent;
    /// Nothing if requests go unsigned.
    std::optional<BotAuth> signer;
};

Identity read_identity(const Values& values);

}  // namespace amble
