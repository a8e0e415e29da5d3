// Reads the Python manual (Debian's python3.11-doc) from its bytes to each part of a corpus row.

#include <benchmark/benchmark.h>

#include <filesystem>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "results/export/reading.hpp"

namespace amble {
namespace {

std::vector<std::string> load_manual() {
    std::vector<std::string> pages;
    std::error_code missing;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator("/usr/share/doc/python3.11/html", missing)) {
        if (entry.path().extension() == ".html") {
            pages.push_back(or_throw(read_file(entry.path())));
        }
    }
    return pages;
}

void read_pages(benchmark::State& state, ContentParts wanted) {
    static const std::vector<std::string> pages = load_manual();
    if (pages.empty()) {
        state.SkipWithError("no pages; install python3.11-doc");
        return;
    }
    const std::optional<Url> url = Url::parse("http://docs.test/library/");
    std::size_t bytes = 0;
    while (state.KeepRunning()) {
        for (const std::string& page : pages) {
            benchmark::DoNotOptimize(
                read_content({.bytes = page, .content_type = "text/html", .url = url}, wanted));
            bytes += page.size();
        }
    }
    state.SetBytesProcessed(static_cast<std::int64_t>(bytes));
}

BENCHMARK_CAPTURE(read_pages, text, ContentParts{.text = true});
BENCHMARK_CAPTURE(read_pages, main_text, ContentParts{.main_text = true});
BENCHMARK_CAPTURE(read_pages, markdown, ContentParts{.markdown = true});
BENCHMARK_CAPTURE(read_pages, metadata, ContentParts{.metadata = true});

}  // namespace
}  // namespace amble
