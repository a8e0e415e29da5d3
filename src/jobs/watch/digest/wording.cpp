#include "jobs/watch/digest/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace amble::wording {
namespace {

constexpr std::size_t longest_site = 80;
constexpr std::size_t longest_example = 160;

}  // namespace

std::string line(std::string_view text, std::size_t most) {
    // The first cut bounds the work, and leaves room for the spaces that will go.
    return shortened(collapse_spaces(printable(shortened(text, 4 * most))), most);
}

std::string sites(const std::vector<std::string>& names) {
    if (names.empty()) {
        return "No sites";
    }
    std::string first = line(names[0], longest_site);
    if (names.size() == 1) {
        return first;
    }
    return fmt::format(
        "{} and {}", first,
        names.size() == 2 ? line(names[1], longest_site) : counted(names.size() - 1, "other site"));
}

std::string history_title(const std::vector<Digest>& visits) {
    std::vector<std::string> names;
    std::set<std::string_view> seen;
    for (const Digest& visit : visits) {
        std::ranges::copy_if(visit.sites, std::back_inserter(names),
                             [&](const std::string& name) { return seen.insert(name).second; });
    }
    return visits.empty() ? "Changes" : "Changes on " + sites(names);
}

std::string time_taken(const Digest& digest) {
    // The clock may have been set back meanwhile.
    return format_duration(std::max(digest.ended_at - digest.started_at, Duration{}));
}

std::string visit_facts(const Digest& digest) {
    if (digest.is_test) {
        return "News of changes will come this way. No page was read for this test.";
    }
    const VisitCounts& counts = digest.counts;
    const std::string outcome = digest.baseline
                                    ? ". Later visits are compared with this one"
                                    : fmt::format(", {} unchanged", format_count(counts.unchanged));
    return fmt::format("Visit {}, {}, {}: {} listed, {} fetched{}.", digest.visit.value,
                       format_time(digest.started_at, "%Y-%m-%d %H:%M UTC"), time_taken(digest),
                       counted(counts.listed, "page"), format_count(counts.fetched), outcome);
}

std::vector<std::string> notes_on_dates(const Digest& digest) {
    std::vector<std::string> notes;
    const auto was_hidden = [](const PageChange& change) {
        return change.dating == Dating::same_date && change.weight == Weight::major;
    };
    if (const auto first = std::ranges::find_if(digest.changes, was_hidden);
        first != digest.changes.end()) {
        const auto count =
            static_cast<std::uint64_t>(std::ranges::count_if(digest.changes, was_hidden));
        notes.push_back(
            fmt::format("The sitemap's date (lastmod) hid the edit to {}{}. Only a recheck found "
                        "it: to hear of "
                        "such edits sooner, give a shorter --recheck, such as 1d.",
                        line(first->url, longest_example),
                        count > 1 ? " and " + counted(count - 1, "other page") : ""));
    }
    return notes;
}

std::vector<std::string> notes(const Digest& digest) {
    std::vector<std::string> notes = notes_on_dates(digest);
    if (const std::uint64_t count = digest.folded_count(); count > 0) {
        notes.push_back(
            fmt::format("Minor changes on {}, such as menus, order or times, are in changes.html.",
                        counted(count, "page")));
    }
    return notes;
}

std::string problem(const WatchProblem& problem) {
    const std::string pages = counted(problem.count, "page");
    switch (problem.kind) {
        case ProblemKind::site_down:
            return "the site could not be read";
        case ProblemKind::no_sitemap:
            return "no sitemap was found";
        case ProblemKind::sitemap_broken:
            return counted(problem.count, "sitemap") + " could not be read in full";
        case ProblemKind::disallowed:
            return pages + " disallowed by robots.txt";
        case ProblemKind::cut:
            return pages + " cut short";
        case ProblemKind::failing:
            return pages + " failed to load";
        case ProblemKind::bot_check:
            return pages + " behind a bot check";
        case ProblemKind::unmatched:
            return pages + " where --only matches nothing";
        case ProblemKind::elsewhere:
            return pages + " listed on other sites, and not read";
        case ProblemKind::not_found:
            return pages + " not found";
        case ProblemKind::redirected:
            return pages + " redirected to an address that is not watched";
        case ProblemKind::empty_shell:
            return pages + " empty without scripts";
        case ProblemKind::stand_in:
            return pages + " replaced by what looks like an error or a notice";
        case ProblemKind::nothing_listed:
            return "a pattern or a list gives no page to watch";
        case ProblemKind::not_reached:
            break;
    }
    return pages + " not reached before the visit ended";
}

}  // namespace amble::wording
