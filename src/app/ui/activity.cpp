// The figures for a job's charts, from its request log. They are the same in any tab, at any time.

#include <algorithm>
#include <array>

#include "app/ui/calls.hpp"
#include "engine/store/request_log.hpp"

namespace amble::ui {
namespace {

constexpr std::int64_t most_bars = 60;
constexpr std::int64_t fewest_bars = 20;

Duration step_for(Duration span) {
    constexpr auto steps = std::to_array<Duration>(
        {1s, 2s, 5s, 10s, 30s, 1min, 2min, 5min, 10min, 30min, 1h, 3h, 6h, 12h});
    const auto* step = std::ranges::find_if(
        steps, [span](Duration each) { return each * (most_bars - 1) > span; });
    return step != steps.end() ? *step
                               : std::chrono::days(1) * ((span / (most_bars - 1) / 24h) + 1);
}

struct ChartedRequest {
    Time started_at;
    Time ended_at;
    /// 0 for no answer.
    int status = 0;
    bool is_for_robots = false;
};

struct Bar {
    std::uint64_t fine = 0;
    std::uint64_t redirected = 0;
    std::uint64_t refused = 0;
    std::uint64_t failed = 0;
    Duration waited{};

    /// The status is 0 for no answer.
    void add(int status, Duration took, bool is_for_robots) {
        waited += took;
        if (status == 429 || status == 503) {
            ++refused;
        } else if (is_for_robots && status == 404) {
            ++fine;  // A site need not have one.
        } else if (status == 0 || status >= 400) {
            ++failed;
        } else {
            ++(status >= 300 && status != 304 ? redirected : fine);
        }
    }

    Json to_json() const {
        const auto count = static_cast<double>(fine + redirected + refused + failed);
        return {{"fine", fine},
                {"redirected", redirected},
                {"refused", refused},
                {"failed", failed},
                {"seconds", count > 0 ? Json(to_seconds(waited) / count) : Json()}};
    }
};

}  // namespace

Json activity_of(sql::Connection& database, Time since, std::optional<Time> now) {
    std::vector<ChartedRequest> requests;
    each_latest_request(database, since, most_charted, [&](const RequestRow& row) {
        requests.push_back(
            {row.started_at, row.ended_at, row.status.value_or(0), row.purpose == "robots"});
    });
    if (requests.empty()) {
        return nullptr;
    }
    const auto [earliest, latest] = std::ranges::minmax(requests, {}, &ChartedRequest::started_at);
    const Time first = earliest.started_at;
    const Time end = std::max(latest.started_at, now.value_or(first));
    const Duration step = step_for(end - first);
    const Time start = first - (first.time_since_epoch() % step);
    std::vector<Bar> bars(
        static_cast<std::size_t>(std::max(((end - start) / step) + 1, fewest_bars)));
    for (const ChartedRequest& request : requests) {
        Bar& bar = bars.at(static_cast<std::size_t>((request.started_at - start) / step));
        bar.add(request.status, request.ended_at - request.started_at, request.is_for_robots);
    }
    Json activity{{"from", format_time(start)}, {"step_seconds", to_seconds(step)}};
    for (const Bar& bar : bars) {
        activity["bars"].push_back(bar.to_json());
    }
    return activity;
}

}  // namespace amble::ui
