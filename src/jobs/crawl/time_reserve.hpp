#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/time.hpp"
#include "engine/gate/pace.hpp"

namespace amble::crawl {

/// Keeps back the end of `--max-time` for what the archived pages embed. Pages go first, so without
/// it a run that is cut short would have none of their styles or pictures.
class TimeReserve {
public:
    TimeReserve(std::optional<Duration> max_time, Time now)
        : deadline_(max_time ? std::optional(now + *max_time) : std::nullopt) {}

    void note_response(Duration took);
    /// For each page: how many embeds it added to its own site's queue.
    void note_page(std::size_t new_embeds);

    /// Whether a site at this pace has too little time left for one more page and all its embeds.
    bool is_reached(const Pace& pace, std::uint64_t embeds_waiting, std::size_t under_way,
                    Time now) const;

private:
    std::optional<Time> deadline_;
    /// A moving average.
    Duration response_{};
    std::size_t last_embeds_ = 0;
    /// The fewer of the last two pages', since the first brings in all that the pages share.
    std::size_t usual_embeds_ = 0;
};

}  // namespace amble::crawl
