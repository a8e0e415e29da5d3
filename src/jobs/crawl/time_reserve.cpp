#include "jobs/crawl/time_reserve.hpp"

#include <algorithm>
#include <utility>

namespace amble::crawl {
namespace {

/// Style sheets and scripts lead to more files, and responses vary.
constexpr double safety_factor = 1.25;
constexpr int responses_averaged = 8;

}  // namespace

void TimeReserve::note_response(Duration took) {
    response_ += response_ == Duration() ? took : (took - response_) / responses_averaged;
}

void TimeReserve::note_page(std::size_t new_embeds) {
    usual_embeds_ = std::min(new_embeds, std::exchange(last_embeds_, new_embeds));
}

bool TimeReserve::is_reached(const Pace& pace, std::uint64_t embeds_waiting, std::size_t under_way,
                             Time now) const {
    const std::uint64_t embeds = embeds_waiting + (usual_embeds_ * (under_way + 1));
    if (!deadline_ || embeds == 0) {
        return false;
    }
    const Policy& policy = pace.policy();
    const Duration gap = std::max(pace.least_gap(), policy.mean_gap.value_or(Duration()));
    const Duration each = gap > Duration() ? gap + response_ : response_ / policy.at_once;
    const auto requests = static_cast<double>(embeds + under_way + 2);
    return to_seconds(*deadline_ - now) < to_seconds(each) * requests * safety_factor;
}

}  // namespace amble::crawl
