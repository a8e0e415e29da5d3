#pragma once

#include <span>

#include "engine/render/rendering.hpp"
#include "jobs/audit/lab/observation.hpp"

namespace amble::audit {

/// Lighthouse's "slow 4G" and mid-range phone.
namespace lab_phone {
constexpr Duration round_trip = 150ms;
constexpr Bytes a_second{1'638'400 / 8};
constexpr int cpu_slowdown = 4;
}  // namespace lab_phone

/// One load of a page in the lab.
struct LabLoad {
    const Url& url;
    Bytes wire_size;
    std::span<const render::RequestRecord> requests;
    const render::Timeline& timeline;
    const Observation& seen;
};

/// What the load would take on `lab_phone`. It goes by sizes, by what waited for what, and by CPU
/// time, never by the clock, so other work on the machine hardly moves the figures.
LabSpeed simulate(const LabLoad& load);

}  // namespace amble::audit
