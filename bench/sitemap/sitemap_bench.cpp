#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "formats/sitemap/reader.hpp"

namespace amble::sitemap {
namespace {

/// The protocol allows 50,000 entries a file, so a million take 20 files.
constexpr int entries_per_file = 50'000;
constexpr int files = 20;

std::string address(int number) {
    return fmt::format("https://www.shop.test/products/garden-tool-{}", number);
}

std::string urlset() {
    std::string file = "<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n";
    for (int number = 0; number < entries_per_file; ++number) {
        file +=
            fmt::format("<url><loc>{}</loc><lastmod>2024-01-05T09:30:00+00:00</lastmod></url>\n",
                        address(number));
    }
    return file + "</urlset>\n";
}

std::string text_list() {
    std::string file;
    for (int number = 0; number < entries_per_file; ++number) {
        file += address(number) + "\n";
    }
    return file;
}

void read_a_million(benchmark::State& state, std::string (*make_file)()) {
    const std::string file = make_file();
    std::int64_t entries = 0;
    for ([[maybe_unused]] auto round : state) {
        for (int number = 0; number < files; ++number) {
            read(file, std::nullopt, [&entries](Entry&&) { ++entries; });
        }
    }
    state.SetItemsProcessed(entries);
    state.SetBytesProcessed(state.iterations() * files * std::ssize(file));
}
BENCHMARK_CAPTURE(read_a_million, xml, urlset)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(read_a_million, text, text_list)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace amble::sitemap
