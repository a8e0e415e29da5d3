#pragma once

#include <optional>

#include "base/bytes.hpp"
#include "base/time.hpp"

namespace amble {

/// How a request went, as far as politeness is concerned.
struct Outcome {
    Time started_at;
    Time ended_at;
    /// Nothing if there was no answer, or it broke off.
    std::optional<int> status;
    std::optional<Duration> retry_after;
    bool bot_check = false;
    Bytes bytes;
    bool timed_out = false;
    /// It failed through no fault of the site's. The gap holds, but it is no try and no failure.
    bool is_excused = false;
};

/// The site asks us to slow down.
constexpr bool is_overload(std::optional<int> status) {
    return status == 429 || status == 503;
}

/// A failure that may be temporary, so a retry may succeed.
constexpr bool is_trouble(std::optional<int> status) {
    return !status || *status >= 500 || status == 429;
}

/// Counts towards leaving the site. A 404 does not, since the server is working.
constexpr bool is_failure(std::optional<int> status) {
    return is_trouble(status) || status == 401 || status == 403;
}

}  // namespace amble
