#pragma once

#include "engine/gate/pace.hpp"
#include "engine/loop/task.hpp"
#include "engine/settings/settings.hpp"

namespace amble {

/// A job's request as it goes on the wire: with who we are, the host's secrets and the caps.
HttpRequest outgoing(const Request& request, const Settings& settings, const Pace& pace);

/// What each archive file says about who made it.
std::vector<Header> warcinfo_fields(const Identity& identity);

}  // namespace amble
