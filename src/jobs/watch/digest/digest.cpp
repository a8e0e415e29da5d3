#include "jobs/watch/digest/digest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "jobs/watch/digest/wording.hpp"

namespace amble {
namespace {

constexpr auto change_names =
    std::to_array<std::string_view>({"added", "changed", "removed", "gone", "moved"});
constexpr auto problem_names = std::to_array<std::string_view>(
    {"site_down", "no_sitemap", "sitemap_broken", "disallowed", "cut", "failing", "bot_check",
     "not_reached", "unmatched", "elsewhere", "not_found", "redirected", "empty_shell", "stand_in",
     "nothing_listed"});

template <class Kind>
std::optional<Kind> kind_named(const auto& names, std::string_view name) {
    const auto* found = std::ranges::find(names, name);
    return found == names.end() ? std::nullopt
                                : std::optional(static_cast<Kind>(found - names.begin()));
}

std::vector<std::string> findings_of(const Digest& digest) {
    if (digest.is_test) {
        return {"a test message"};
    }
    std::vector<std::string> findings;
    for (const ChangeKind kind : change_kinds) {
        if (const std::uint64_t count = digest.change_count(kind); count > 0) {
            findings.push_back(fmt::format("{} {}", format_count(count), name_of(kind)));
        }
    }
    if (findings.empty() && digest.baseline) {
        findings.push_back(fmt::format("baseline of {}", counted(digest.counts.listed, "page")));
    }
    if (!digest.problems.empty()) {
        findings.push_back(counted(digest.problems.size(), "problem"));
    }
    if (findings.empty() && digest.without_alert > 0) {
        findings.emplace_back("no alerts");
    }
    // "no changes" is claimed only if there were no problems either.
    if (findings.empty()) {
        findings.emplace_back(digest.folded_count() > 0 ? "no major changes" : "no changes");
    }
    return findings;
}

}  // namespace

std::string_view name_of(ChangeKind kind) {
    return change_names.at(static_cast<std::size_t>(kind));
}

std::optional<ChangeKind> parse_change_kind(std::string_view name) {
    return kind_named<ChangeKind>(change_names, name);
}

std::string_view name_of(Weight weight) {
    return weight == Weight::major ? "major" : "minor";
}

std::string_view name_of(ProblemKind kind) {
    return problem_names.at(static_cast<std::size_t>(kind));
}

std::optional<ProblemKind> parse_problem_kind(std::string_view name) {
    return kind_named<ProblemKind>(problem_names, name);
}

std::uint64_t Digest::change_count() const {
    auto count =
        static_cast<std::uint64_t>(std::ranges::count(changes, false, &PageChange::is_folded));
    for (const auto& [kind, more] : not_loaded) {
        count += more;
    }
    return count;
}

std::uint64_t Digest::change_count(ChangeKind kind) const {
    const auto loaded = std::ranges::count_if(changes, [kind](const PageChange& change) {
        return change.kind == kind && !change.is_folded;
    });
    return static_cast<std::uint64_t>(loaded) +
           (not_loaded.contains(kind) ? not_loaded.at(kind) : 0);
}

std::uint64_t Digest::folded_count() const {
    const auto loaded = std::ranges::count(changes, true, &PageChange::is_folded);
    return static_cast<std::uint64_t>(loaded) + folded_not_loaded;
}

bool has_news(const Digest& digest, const std::vector<WatchProblem>& problems_before) {
    std::set<std::pair<std::string_view, ProblemKind>> known;
    for (const WatchProblem& problem : problems_before) {
        known.emplace(problem.site, problem.kind);
    }
    return digest.change_count() > 0 ||
           std::ranges::any_of(digest.problems, [&](const WatchProblem& problem) {
               return !known.contains({problem.site, problem.kind});
           });
}

std::string headline(const Digest& digest) {
    return fmt::format("{}: {}", wording::sites(digest.sites),
                       fmt::join(findings_of(digest), ", "));
}

}  // namespace amble
