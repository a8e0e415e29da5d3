#pragma once

#include <source_location>
#include <string_view>

#include "base/error.hpp"
#include "formats/url/url.hpp"

namespace amble::fuzz {

/// Gives any bytes to a parser, and aborts if the outcome breaks one of the parser's promises.
using Target = void (*)(std::string_view input);

/// Null if there is none. The names are those of the folders in fuzz/seeds.
Target target_named(std::string_view name);

void fuzz_diffs(std::string_view input);
void fuzz_documents(std::string_view input);
void fuzz_durations(std::string_view input);
void fuzz_headers(std::string_view input);
void fuzz_html(std::string_view input);
void fuzz_robots(std::string_view input);
void fuzz_seeds(std::string_view input);
void fuzz_selectors(std::string_view input);
void fuzz_sitemaps(std::string_view input);
void fuzz_trees(std::string_view input);
void fuzz_urls(std::string_view input);
void fuzz_warc(std::string_view input);

void expect(bool holds, std::source_location where = std::source_location::current());

/// Valid UTF-8 with nothing in it that a terminal would act on.
void expect_printable(std::string_view text,
                      std::source_location where = std::source_location::current());

/// Whether `result` is a value. If it is a refusal, that must say why in printable words.
template <class T>
bool is_accepted(const Result<T>& result,
                 std::source_location where = std::source_location::current()) {
    if (!result) {
        expect(!result.error().cause.empty(), where);
        expect_printable(result.error().message(), where);
    }
    return result.has_value();
}

/// Where an input is taken to come from.
const Url& home();

}  // namespace amble::fuzz
