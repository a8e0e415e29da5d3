#include "cluster/worker/balance.hpp"

#include <algorithm>
#include <numeric>

namespace amble::cluster {

std::int64_t fair_share(const Loads& loads) {
    const std::int64_t total =
        std::accumulate(loads.of_workers.begin(), loads.of_workers.end(), loads.free);
    std::int64_t rank = 0;
    for (std::size_t other = 0; other < loads.of_workers.size(); ++other) {
        const std::int64_t load = loads.of_workers[other];
        rank += load > loads.own() || (load == loads.own() && other < loads.place) ? 1 : 0;
    }
    const std::int64_t workers = std::ssize(loads.of_workers);
    return (total / workers) + (rank < total % workers ? 1 : 0);
}

std::vector<std::size_t> groups_to_shed(const Loads& loads, std::span<const std::int64_t> sizes) {
    const std::int64_t share = fair_share(loads);
    std::int64_t own = loads.own();
    if (own - share <= share / 10) {
        return {};
    }
    std::vector<std::size_t> order(sizes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t group) { return sizes[group]; });
    const std::int64_t lightest = std::ranges::min(loads.of_workers);
    std::vector<std::size_t> shed;
    for (const std::size_t group : order) {
        // It must bring this worker nearer its share, and not just make another the heaviest.
        if (const std::int64_t size = sizes[group];
            size > 0 && size < 2 * (own - share) && size < own - lightest) {
            shed.push_back(group);
            own -= size;
        }
    }
    return shed;
}

}  // namespace amble::cluster
