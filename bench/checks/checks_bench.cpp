// Times the checks of a whole site on their worst case: every page is a near copy of every other,
// with the same title and menu. The time for each page should hardly grow with their number.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <string>

#include "jobs/audit/checks/examine.hpp"
#include "jobs/audit/checks/model.hpp"
#include "jobs/audit/checks/results.hpp"

namespace amble::audit {
namespace {

Url page_url(std::int64_t number) {
    return Url::parse(fmt::format("https://site.test/{}", number)).value();
}

Model site_of_near_copies(std::int64_t pages, const Settings& settings) {
    std::string shared = "<title>Tea</title><p>";
    for (int i = 0; i < 300; ++i) {
        shared += i < 20 ? fmt::format("<a href=/{0}>menu{0}</a> ", i) : fmt::format("word{} ", i);
    }
    const ResponseHead head("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n");
    Model model({.start = page_url(0), .scope = {.hosts = {"site.test"}}});
    for (std::int64_t i = 0; i < pages; ++i) {
        const Fetched fetched{.url = page_url(i),
                              .head = head,
                              .body = fmt::format("{0}<a href=/{1}>on to {1}</a>", shared, i + 1)};
        model.add(examine(fetched, model.circumstances().scope, settings));
    }
    return model;
}

void check_near_copies(benchmark::State& state) {
    const Settings settings;
    const Model model = site_of_near_copies(state.range(), settings);
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(run_checks(model, settings).findings.size());
    }
    state.SetItemsProcessed(state.iterations() * state.range());
}

BENCHMARK(check_near_copies)->Unit(benchmark::kMillisecond)->Arg(500)->Arg(5'000)->Arg(50'000);

}  // namespace
}  // namespace amble::audit
