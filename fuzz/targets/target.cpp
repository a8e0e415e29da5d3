#include "targets/target.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <span>

#include "base/text.hpp"

namespace amble::fuzz {

Target target_named(std::string_view name) {
    constexpr auto targets = std::to_array<std::pair<std::string_view, Target>>({
        {"diffs", fuzz_diffs},
        {"documents", fuzz_documents},
        {"durations", fuzz_durations},
        {"headers", fuzz_headers},
        {"html", fuzz_html},
        {"robots", fuzz_robots},
        {"seeds", fuzz_seeds},
        {"selectors", fuzz_selectors},
        {"sitemaps", fuzz_sitemaps},
        {"trees", fuzz_trees},
        {"urls", fuzz_urls},
        {"warc", fuzz_warc},
    });
    for (const auto& [known, target] : targets) {
        if (known == name) {
            return target;
        }
    }
    return nullptr;
}

void expect(bool holds, std::source_location where) {
    if (!holds) {
        fmt::print(stderr, "{}:{}: a promise is broken\n", where.file_name(), where.line());
        std::abort();
    }
}

void expect_printable(std::string_view text, std::source_location where) {
    expect(printable(text) == text, where);
}

const Url& home() {
    static const Url url = *Url::parse("https://example.com/a/b.html?c=d");
    return url;
}

namespace {

Target chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's API

/// All targets share one program. libFuzzer leaves flags with two dashes to us.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    for (const char* argument : std::span(*argv, static_cast<std::size_t>(*argc))) {
        if (const auto [flag, name] = split_once(argument, '='); flag == "--target") {
            chosen = target_named(name);
        }
    }
    if (chosen == nullptr) {
        fmt::print(stderr, "give --target=NAME, with the name of a folder in fuzz/seeds\n");
        std::_Exit(2);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    chosen({reinterpret_cast<const char*>(data), size});
    return 0;
}

// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)

}  // namespace amble::fuzz
