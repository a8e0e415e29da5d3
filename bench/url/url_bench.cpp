#include <benchmark/benchmark.h>

#include "formats/url/domain.hpp"
#include "formats/url/suffix.hpp"
#include "formats/url/url.hpp"

namespace amble {
namespace {

/// What a crawl does with each link of a page.
void follow_link(benchmark::State& state, std::string_view reference) {
    const Url base = Url::parse("https://docs.shop.test/3.11/library/functions.html").value();
    for ([[maybe_unused]] auto round : state) {
        const Url url = base.resolve(reference).value().normalized();
        benchmark::DoNotOptimize(has_non_page_suffix(url));
    }
}
BENCHMARK_CAPTURE(follow_link, fragment, "#sorted");
BENCHMARK_CAPTURE(follow_link, sibling, "stdtypes.html#str.format");
BENCHMARK_CAPTURE(follow_link, parent, "../reference/datamodel.html#object");
BENCHMARK_CAPTURE(follow_link, absolute, "https://www.shop.test/garden/tools?page=2&sort=price");
BENCHMARK_CAPTURE(follow_link, escaped, "/wiki/Caf%c3%a9 au lait/%7Eme?q=é");
BENCHMARK_CAPTURE(follow_link, unicode_host, "https://bücher.test/");

void find_domain(benchmark::State& state) {
    for ([[maybe_unused]] auto round : state) {
        benchmark::DoNotOptimize(registrable_domain("www.shop.co.uk"));
    }
}
BENCHMARK(find_domain);

}  // namespace
}  // namespace amble
