// The figures for a job's charts, from its request log. They are the same in any tab, at any time.

#include <algorithm>
#include <array>

#include "ui/calls.hpp"

namespace amble::ui {
namespace {

constexpr std::int64_t most_bars = 60;
constexpr std::int64_t fewest_bars = 20;
/// So that a glance at a huge crawl stays cheap. The charts then cover less than the whole run.
constexpr std::int64_t most_requests = 50'000;

Duration step_for(Duration span) {
    constexpr auto steps = std::to_array<Duration>(
        {1s, 2s, 5s, 10s, 30s, 1min, 2min, 5min, 10min, 30min, 1h, 3h, 6h, 12h});
    const auto* step = std::ranges::find_if(
        steps, [span](Duration each) { return each * (most_bars - 1) > span; });
    return step != steps.end() ? *step
                               : std::chrono::days(1) * ((span / (most_bars - 1) / 24h) + 1);
}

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

Json activity_of(Workspace& workspace, bool is_live) {
    sql::Database& database = workspace.database();
    const auto run = database.value<std::int64_t>("SELECT max(id) FROM runs");
    const auto after = database.value<std::int64_t>("SELECT max(id) FROM requests") - most_requests;
    std::optional<Time> first;
    std::optional<Time> last;
    {
        sql::Query range = database.query(
            "SELECT min(started_at), max(started_at) FROM requests WHERE id > ? AND run = ?", after,
            run);
        range.next();
        range.read(first, last);
    }
    if (!first) {
        return nullptr;
    }
    const Time end = is_live ? std::max(*last, wall_time()) : *last;
    const Duration step = step_for(end - *first);
    const Time start = *first - (first->time_since_epoch() % step);
    std::vector<Bar> bars(
        static_cast<std::size_t>(std::max(((end - start) / step) + 1, fewest_bars)));
    sql::Query rows = database.query(
        "SELECT started_at, ended_at, coalesce(status, 0), url LIKE '%/robots.txt' FROM requests "
        "WHERE id > ? AND run = ?",
        after, run);
    while (rows.next()) {
        const auto at = rows.get<Time>(0);
        Bar& bar = bars.at(static_cast<std::size_t>((at - start) / step));
        bar.add(rows.get<int>(2), rows.get<Time>(1) - at, rows.get<bool>(3));
    }
    Json activity{{"from", format_time(start)}, {"step_seconds", to_seconds(step)}};
    for (const Bar& bar : bars) {
        activity["bars"].push_back(bar.to_json());
    }
    return activity;
}

}  // namespace amble::ui
