#pragma once

#include <functional>

#include "engine/loop/scheduler.hpp"

// `--robots-file` sets a site's own rules aside, so it is only for a site that is not open to all:
// one on a private address, or one that turns away whoever lacks the user's credentials.
namespace amble::audit {

enum class Staging {
    private_address,
    /// It has credentials, and `prove_closed` must confirm that the site demands them.
    perhaps_closed,
};

/// Looks the start host up, and sends it nothing. Throws `Failure` if it is plainly open to all.
Staging look_up_staging(const amble::Settings& settings);

/// Asks without credentials for robots.txt and then, if that allows it, for `start`.
void prove_closed(Scheduler& scheduler, const Url& start, std::function<void(Result<>)> done);

}  // namespace amble::audit
