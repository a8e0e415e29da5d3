#include "jobs/watch/digest/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace amble::wording {
namespace {

constexpr std::size_t longest_site = 80;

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
    return visits.empty() ? "Changes" : "Changes on " + sites(visits.front().sites);
}

std::string time_taken(const Digest& digest) {
    // The clock may have been set back meanwhile.
    return format_duration(std::max(digest.ended_at - digest.started_at, Duration{}));
}

std::string visit_facts(const Digest& digest) {
    const VisitCounts& counts = digest.counts;
    const std::string outcome = digest.baseline
                                    ? ". Later visits are compared with this one"
                                    : fmt::format(", {} unchanged", format_count(counts.unchanged));
    return fmt::format("Visit {}, {}, {}: {} listed, {} fetched{}.", digest.visit.value,
                       format_time(digest.started_at, "%Y-%m-%d %H:%M UTC"), time_taken(digest),
                       counted(counts.listed, "page"), format_count(counts.fetched), outcome);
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
        case ProblemKind::not_reached:
            break;
    }
    return pages + " not reached before the visit ended";
}

}  // namespace amble::wording
