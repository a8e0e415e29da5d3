// The figures for a job's charts, from its request log. They are the same in any tab, at any time.

#include <algorithm>
#include <array>
#include <numeric>

#include "app/ui/calls.hpp"
#include "engine/store/request_log.hpp"
#include "results/crawl_report/charts.hpp"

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
    std::size_t answer = 0;
};

struct Bar {
    crawl_report::AnswerCounts counts{};
    Duration waited{};

    Json to_json() const {
        const auto count = static_cast<double>(std::reduce(counts.begin(), counts.end()));
        return {{"counts", counts},
                {"seconds", count > 0 ? Json(to_seconds(waited) / count) : Json()}};
    }
};

/// As a crawl's report names and colours them.
Json kinds_of_answer() {
    Json kinds = Json::array();
    for (std::size_t kind = 0; kind < crawl_report::answer_kinds; ++kind) {
        kinds.push_back({{"label", crawl_report::answer_labels.at(kind)},
                         {"tone", tone_class(crawl_report::answer_tones.at(kind))}});
    }
    return kinds;
}

}  // namespace

Json activity_of(sql::Connection& database, Time since, std::optional<Time> now) {
    std::vector<ChartedRequest> requests;
    each_latest_request(database, since, most_charted, [&](const RequestRow& row) {
        requests.push_back({row.started_at, row.ended_at, crawl_report::answer_of(row)});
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
        ++bar.counts.at(request.answer);
        bar.waited += request.ended_at - request.started_at;
    }
    Json activity{{"from", format_time(start)},
                  {"step_seconds", to_seconds(step)},
                  {"kinds", kinds_of_answer()}};
    for (const Bar& bar : bars) {
        activity["bars"].push_back(bar.to_json());
    }
    return activity;
}

}  // namespace amble::ui
