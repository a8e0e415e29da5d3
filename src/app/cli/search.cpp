#include "results/search/search.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "app/cli/command.hpp"
#include "app/cli/job_setup.hpp"
#include "app/cli/printing.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/parsers.hpp"

namespace amble::cli {
namespace {

constexpr TypedOption hit_limit{"limit", "N", or_none<parse_count>,
                                "Most hits, or `none` [20 on a terminal, else all]"};
constexpr Switch hits_as_json{"json", "Print an object a line"};

constexpr std::uint64_t hits_on_a_screen = 20;

void print_hit(const search::Hit& hit) {
    static const bool in_colour = has_colour(STDOUT_FILENO);
    const auto styled = [](std::string_view style, std::string_view text) {
        return in_colour ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
    };
    std::string line = fmt::format("{}\t{}\t", styled("36", hit.url), styled("1", hit.title));
    for (std::size_t piece = 0; piece < hit.snippet.size(); ++piece) {
        line += piece % 2 == 1 ? styled("1;33", hit.snippet[piece]) : hit.snippet[piece];
    }
    print(line + "\n");
}

void tell_of_the_rest(const search::Outcome& outcome, const search::Request& request) {
    std::ranges::for_each(outcome.warnings, tell_warning);
    if (outcome.matches == 0) {
        tell(fmt::format("Nothing matches, in {}.\n", counted(outcome.indexed, "page")));
    } else if (request.limit && outcome.matches > *request.limit) {
        tell(fmt::format("These are the best {} of {}; --limit gives more.\n",
                         format_count(*request.limit), counted(outcome.matches, "hit")));
    }
}

Exit run_search(const Invocation& invocation) {
    const Values values = invocation.values();
    search::Request request{
        .query = fmt::format("{}", fmt::join(invocation.arguments, " ")),
        .progress = [](std::uint64_t done, std::uint64_t all) {
            tell(fmt::format("Indexing: {} of {}\n", format_count(done), counted(all, "page")));
        }};
    if (isatty(STDOUT_FILENO) == 1) {
        request.limit = hits_on_a_screen;
    }
    values.read(hit_limit, request.limit);
    const bool wants_json = values.get(hits_as_json);
    const auto json = json_lines_writer(print);
    search::begin_hits(*json);

    const search::Outcome outcome =
        search::find(to_print_from(workspace_folder(values)), request, [&](const search::Hit& hit) {
            wants_json ? search::write_hit(*json, hit) : print_hit(hit);
        });
    finish_printing();
    tell_of_the_rest(outcome, request);
    return Exit::done;
}

}  // namespace

Command search_command() {
    return {"search",
            "WORDS...",
            "Search the stored text: a line a hit, best first, with URL, title and snippet",
            R"(  amble search orange marmalade
  amble search '"bitter orange" marmal* NOT recipe'
  amble search jam OR jelly site:example.com lang:en --json

A page must have all the words, in any case, with or without accents.
Documents are searched too. A match in a menu or a sidebar ranks below one in the main text.
The first search makes an index, and later ones add what is new, also while the job runs.
)",
            {{"Flags", {&option::dir, &hit_limit, &hits_as_json}}},
            run_search};
}

}  // namespace amble::cli
