#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "formats/robots/rules.hpp"

namespace amble::robots {
namespace {

std::string file_of(std::int64_t rules, std::string_view start) {
    std::string file = "User-agent: *\n";
    for (std::int64_t number = 0; number < rules; ++number) {
        file += fmt::format("Disallow: {}section-{}/\n", start, number);
    }
    return file;
}

void parse(benchmark::State& state) {
    const std::string file = file_of(state.range(0), "/docs/");
    for ([[maybe_unused]] auto round : state) {
        benchmark::DoNotOptimize(Rules::parse(file, "Amble", NameMatch::leading_token));
    }
}
BENCHMARK(parse)->Arg(20)->Arg(15'000);

void check(benchmark::State& state, std::string_view start) {
    const Rules rules =
        Rules::parse(file_of(state.range(0), start), "Amble", NameMatch::leading_token);
    const Url url = Url::parse("https://shop.test/docs/section-7x/install.html?lang=en").value();
    for ([[maybe_unused]] auto round : state) {
        benchmark::DoNotOptimize(rules.check(url));
    }
}
BENCHMARK_CAPTURE(check, prefixes, "/docs/")->Arg(20)->Arg(15'000);
// The worst case: no rule has a literal start that rules it out.
BENCHMARK_CAPTURE(check, wildcards, "/*/")->Arg(20)->Arg(15'000);

}  // namespace
}  // namespace amble::robots
