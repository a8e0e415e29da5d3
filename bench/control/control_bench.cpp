// What the shared pace, the exclusion list and a window each add to one request.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "base/schedule/window.hpp"
#include "base/temp_folder.hpp"
#include "engine/control/pace_file.hpp"
#include "engine/gate/exclusion_list.hpp"

namespace amble {
namespace {

std::vector<std::string> hosts(std::size_t count, std::string_view stem) {
    std::vector<std::string> names(count);
    for (std::size_t i = 0; i < count; ++i) {
        names[i] = fmt::format("www.{}{}.com", stem, i);
    }
    return names;
}

/// A million domains in rotation, a millisecond apart, on the real file.
void shared_pace(benchmark::State& state) {
    const TempFolder folder;
    control::PaceFile board(folder.path() / "board");
    SharedPace shared(board);
    const Policy policy{.unit = SiteUnit::registrable_domain, .gap = 70s};
    Time now = wall_time();
    const Pace pace(policy, {}, now);
    const std::vector<std::string> names = hosts(1'000'000, "site");
    std::size_t next = 0;
    for ([[maybe_unused]] const auto round : state) {
        now += 1ms;
        const auto reservation = shared.reserve(names[next++ % names.size()], pace, now);
        shared.release(reservation.value(), pace, {now, now, 200});
    }
}

void exclusion_list(benchmark::State& state) {
    ExclusionList list;
    for (std::string& host : hosts(100'000, "barred")) {
        list.add({std::move(host)});
    }
    const std::vector<std::string> names = hosts(1'000'000, "site");
    std::size_t next = 0;
    for ([[maybe_unused]] const auto round : state) {
        benchmark::DoNotOptimize(list.covering(names[next++ % names.size()]));
    }
}

void window(benchmark::State& state) {
    const Window nights = or_throw(Window::parse("Mon-Fri 22:00-06:00 Europe/Berlin"));
    Time now = wall_time();
    for ([[maybe_unused]] const auto round : state) {
        benchmark::DoNotOptimize(nights.next_open(now += 1s));
    }
}

BENCHMARK(shared_pace)->Iterations(3'000'000);
BENCHMARK(exclusion_list)->Iterations(3'000'000);
BENCHMARK(window);

}  // namespace
}  // namespace amble
