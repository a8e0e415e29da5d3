// Reads the Python and PostgreSQL manuals (Debian's python3.11-doc and postgresql-doc-15) with each
// scanner that this processor has. They hold a tag for every 25 bytes, which makes them a hard
// case.

#include <benchmark/benchmark.h>

#include <filesystem>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "base/text.hpp"
#include "formats/dom/document.hpp"
#include "formats/html/page.hpp"
#include "formats/html/token_stream.hpp"

namespace amble::html {
namespace {

struct Document {
    Url url;
    std::string bytes;
};

std::vector<Document> load_manuals() {
    const Path root = "/usr/share/doc";
    std::vector<Document> documents;
    for (const char* manual : {"python3.11/html", "postgresql-doc-15/html"}) {
        std::error_code missing;
        for (const auto& entry :
             std::filesystem::recursive_directory_iterator(root / manual, missing)) {
            const Path& path = entry.path();
            if (path.extension() == ".html") {
                const std::string url =
                    "http://docs.test/" + path.lexically_relative(root).string();
                documents.push_back({Url::parse(url).value(), or_throw(read_file(path))});
            }
        }
    }
    return documents;
}

template <class Read>
void over_manuals(benchmark::State& state, Read read) {
    static const std::vector<Document> documents = load_manuals();
    if (documents.empty()) {
        state.SkipWithError("no pages; install python3.11-doc and postgresql-doc-15");
        return;
    }
    std::size_t bytes = 0;
    while (state.KeepRunning()) {
        for (const Document& document : documents) {
            benchmark::DoNotOptimize(read(document));
            bytes += document.bytes.size();
        }
    }
    state.SetBytesProcessed(static_cast<std::int64_t>(bytes));
    state.SetItemsProcessed(state.iterations() * std::ssize(documents));
}

Scanner scanner_of(benchmark::State& state) {
    const auto scanner = static_cast<Scanner>(state.range());
    state.SetLabel(std::string(name_of(scanner)));
    return scanner;
}

void read_pages(benchmark::State& state, bool with_embeds) {
    const ReadOptions options{with_embeds, scanner_of(state)};
    over_manuals(state, [&](const Document& document) {
        return read_page(document.bytes, "text/html", document.url, options).links.size();
    });
}

void tokenize(benchmark::State& state) {
    const StreamOptions options{.scanner = scanner_of(state)};
    over_manuals(state, [&](const Document& document) {
        TokenStream tokens(document.bytes, options);
        std::size_t count = 0;
        while (tokens.next() != nullptr) {
            ++count;
        }
        return count;
    });
}

void build_trees(benchmark::State& state) {
    over_manuals(state, [](const Document& document) {
        return or_throw(dom::Document::parse(document.bytes)).size();
    });
}

/// `start` and then `repeat`, each as often as the argument says. Any "#" in them counts up.
/// Quadratic work would show as a tenth of the rate at ten times the size.
void build_hostile_tree(benchmark::State& state, std::string_view start, std::string_view repeat) {
    std::string html;
    for (const std::string_view piece : {start, repeat}) {
        const auto [before, after] = split_once(piece, '#');
        for (std::int64_t i = 0; i < state.range(); ++i) {
            html.append(before).append(piece.contains('#') ? std::to_string(i) : "").append(after);
        }
    }
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(or_throw(dom::Document::parse(html)).size());
    }
    state.SetBytesProcessed(state.iterations() * std::ssize(html));
}

void small_and_large(benchmark::internal::Benchmark* benchmark) {
    benchmark->Unit(benchmark::kMillisecond)->Arg(30'000)->Arg(300'000);
}

void for_each_scanner(benchmark::internal::Benchmark* benchmark) {
    benchmark->Unit(benchmark::kMillisecond)->ArgName("scanner");
    for (const Scanner scanner : available_scanners()) {
        benchmark->Arg(static_cast<int>(scanner));
    }
}

BENCHMARK_CAPTURE(read_pages, links, false)->Apply(for_each_scanner);
BENCHMARK_CAPTURE(read_pages, embeds, true)->Apply(for_each_scanner);
BENCHMARK(tokenize)->Apply(for_each_scanner);
BENCHMARK(build_trees)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(build_hostile_tree, scopes, "<div>", "</p></x></li>")->Apply(small_and_large);
BENCHMARK_CAPTURE(build_hostile_tree, adoption, "<b id=#><div>", "</b>")->Apply(small_and_large);
BENCHMARK_CAPTURE(build_hostile_tree, reopening, "<p><b id=#>", "<p>x")->Apply(small_and_large);
BENCHMARK_CAPTURE(build_hostile_tree, noahs_ark, "<b id=#>", "<b>")->Apply(small_and_large);
BENCHMARK_CAPTURE(build_hostile_tree, fostering, "<table><td>", "<tr>x<br>")
    ->Apply(small_and_large);
BENCHMARK_CAPTURE(build_hostile_tree, attributes, "<body a#>", "<p a# ")->Apply(small_and_large);
BENCHMARK_CAPTURE(build_hostile_tree, names, "<x#>", "</y#>")->Apply(small_and_large);

}  // namespace
}  // namespace amble::html
