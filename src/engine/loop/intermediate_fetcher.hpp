#pragma once

#include <functional>
#include <unordered_set>
#include <vector>

#include "base/hash.hpp"
#include "engine/loop/flight.hpp"
#include "engine/loop/job_environment.hpp"
#include "engine/loop/transport.hpp"

namespace amble {

/// Fetches the intermediate certificates that servers leave out of their chains, as browsers do.
/// Each is an ordinary request, so the gate and the address guard hold for it.
class IntermediateFetcher {
public:
    IntermediateFetcher(JobEnvironment& engine, Transport& transport)
        : engine_(engine), transport_(transport) {}

    /// Whether this try failed for want of one that another try may have.
    bool may_mend(const Flight& flight) const;
    /// For such a flight. Calls back, perhaps at once, when it has been fetched or cannot be.
    void await(const Flight& flight, std::function<void()> callback);

private:
    class Fetch;

    struct Certificate {
        /// Nothing while it is being fetched, and the earliest time if it proved useless.
        std::optional<Time> added_at;
        std::vector<std::function<void()>> waiting;
    };

    void conclude(const std::string& url, std::optional<Time> added_at);

    JobEnvironment& engine_;
    Transport& transport_;
    /// By URL.
    StringMap<Certificate> certificates_;
    std::unordered_set<SiteId> issuers_;
};

}  // namespace amble
