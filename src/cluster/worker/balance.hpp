#pragma once

#include <cstdint>
#include <span>
#include <vector>

// How the sites that have work are spread over the workers. Each works it out for itself.
namespace amble::cluster {

struct Loads {
    /// The live workers' sites that have work, in an order that all of them see alike. Other
    /// workers that are offline are left out.
    std::vector<std::int64_t> of_workers;
    /// This worker's place in that order.
    std::size_t place = 0;
    /// Sites that have work and no owner.
    std::int64_t free = 0;

    std::int64_t own() const { return of_workers.at(place); }
};

/// The shares add up to all the work, and differ by one at most. The remainder goes to the busiest
/// workers.
std::int64_t fair_share(const Loads& loads);

/// Which groups of sites to give up, as indexes into `sizes`. A handover costs a site one more
/// request for robots.txt, so a small excess is kept.
std::vector<std::size_t> groups_to_shed(const Loads& loads, std::span<const std::int64_t> sizes);

}  // namespace amble::cluster
