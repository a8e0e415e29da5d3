// Times the examination of single pages, on the Python manual (Debian's python3.11-doc). Then times
// the checks of a whole site on their worst case: every page is a near copy of every other, with
// the same title and menu. The time for each page should hardly grow with their number.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <filesystem>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "jobs/audit/checks/examine.hpp"
#include "jobs/audit/checks/model.hpp"
#include "jobs/audit/checks/results.hpp"

namespace amble::audit {
namespace {

Url page_url(std::int64_t number) {
    return Url::parse(fmt::format("https://site.test/{}", number)).value();
}

ResponseHead html_head() {
    return ResponseHead("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n");
}

void examine_pages(benchmark::State& state) {
    std::vector<Fetched> pages;
    std::int64_t bytes = 0;
    std::error_code missing;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator("/usr/share/doc/python3.11/html", missing)) {
        if (entry.path().extension() == ".html") {
            pages.push_back({.url = page_url(std::ssize(pages)),
                             .head = html_head(),
                             .body = or_throw(read_file(entry.path()))});
            bytes += std::ssize(pages.back().body);
        }
    }
    if (pages.empty()) {
        state.SkipWithError("no pages; install python3.11-doc");
        return;
    }
    const Settings settings;
    const SiteScope scope{.hosts = {"site.test"}};
    while (state.KeepRunning()) {
        for (const Fetched& page : pages) {
            benchmark::DoNotOptimize(examine(page, scope, settings).faults.size());
        }
    }
    state.SetBytesProcessed(state.iterations() * bytes);
    state.SetItemsProcessed(state.iterations() * std::ssize(pages));
}

Model site_of_near_copies(std::int64_t pages, const Settings& settings) {
    std::string shared = "<title>Tea</title><p>";
    for (int i = 0; i < 300; ++i) {
        shared += i < 20 ? fmt::format("<a href=/{0}>menu{0}</a> ", i) : fmt::format("word{} ", i);
    }
    Model model({.start = page_url(0), .scope = {.hosts = {"site.test"}}});
    for (std::int64_t i = 0; i < pages; ++i) {
        const Fetched fetched{.url = page_url(i),
                              .head = html_head(),
                              .body = fmt::format("{0}<a href=/{1}>on to {1}</a>", shared, i + 1)};
        model.add(examine(fetched, model.audit_context().scope, settings));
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

BENCHMARK(examine_pages)->Unit(benchmark::kMillisecond);
BENCHMARK(check_near_copies)->Unit(benchmark::kMillisecond)->Arg(500)->Arg(5'000)->Arg(50'000);

}  // namespace
}  // namespace amble::audit
